#include "formats/usage/query.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace stowage {
namespace {

bool in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == ':';
}

/// Takes up to the next `closer` that is outside quotes.
void skip_past(std::string_view& text, char closer) {
  char quote = 0;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(quote != 0 && letter == '\\' && text.size() > 1 ? 2 : 1);
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == closer) {
      return;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    }
  }
}

/// The names and the operators, without selectors, ranges, strings and lists of labels.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!(text = trimmed(text)).empty()) {
    const auto length = std::max<std::ptrdiff_t>(1, std::ranges::find_if_not(text, in_name) - text.begin());
    const std::string_view token = text.substr(0, length);
    text = trimmed(text.substr(length));
    if (const std::size_t opener = std::string_view("{[\"'").find(token[0]);
        opener != std::string_view::npos) {
      skip_past(text, "}]\"'"[opener]);
      continue;
    }
    const bool lists_labels =
        among(lower_case(token), {"by", "without", "on", "ignoring", "group_left", "group_right"});
    if (lists_labels && text.starts_with('(')) skip_past(text, ')');
    tokens.push_back(token);
  }
  return tokens;
}

}  // namespace

Query Query::scan(std::string_view text) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  const auto has = [&](auto... word) {
    return ((std::ranges::count(tokens, std::string_view(word)) > 0) || ...);
  };
  Query query{.computed =
                  has("/", "-", "+", "%", "^", "increase", "delta", "sum_over_time", "count", "bool")};
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    // Multiplying "on" labels is how a query copies them from a series of ones.
    if (tokens[at] == "*" && (at + 1 == tokens.size() || !among(tokens[at + 1], {"on", "ignoring"}))) {
      query.computed = true;
    }
    const auto metric = Metric::in(tokens[at]);
    if (!metric) continue;
    query.computed |= query.metric && query.metric->column.resource != metric->column.resource;
    if (!query.metric || !metric->objection.empty()) query.metric = metric;
  }
  if (query.metric && has("rate", "irate")) query.metric->counter = false;
  const auto outermost = std::ranges::find_if(
      tokens, [](std::string_view token) { return among(token, {"sum", "avg", "max", "min"}); });
  query.sums = outermost != tokens.end() && *outermost == "sum";
  query.averages_cores = has("node_cpu_seconds_total") && has("avg") && !has("*");
  return query;
}

}  // namespace stowage
