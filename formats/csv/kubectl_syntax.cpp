#include "formats/csv/kubectl_syntax.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace stowage {
namespace {

constexpr std::string_view spaces = " \t";
constexpr std::string_view separators = " \t,;\r\n";
constexpr std::string_view not_in_words = " \t,;\r\n=!<>():\"'{}[]&|";

class Scanner {
 public:
  Scanner(std::string_view text, const Location& where, std::string_view example)
      : text_(text), rest_(text), where_(where), example_(example) {}

  /// Moves to the next item. False at the end.
  bool next_item() {
    skip(separators);
    return !rest_.empty();
  }

  /// Takes `token` and the spaces around it, if it comes next.
  bool take(std::string_view token) {
    const std::size_t at = std::min(rest_.find_first_not_of(spaces), rest_.size());
    if (!rest_.substr(at).starts_with(token)) return false;
    rest_.remove_prefix(at + token.size());
    skip(spaces);
    return true;
  }

  /// Takes `keyword`, in any letter case, and the bracket after it.
  bool open_list(std::string_view keyword) {
    const std::string_view before = rest_;
    skip(spaces);
    if (lower_case(value()) == keyword && take("(")) return true;
    rest_ = before;
    return false;
  }

  /// May be empty.
  std::string value() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(not_in_words));
    rest_.remove_prefix(word.size());
    return composed(word);
  }

  std::string key() {
    std::string word = value();
    if (word.empty()) fail();
    return word;
  }

  [[noreturn]] void fail() const {
    const std::string place = rest_.empty() ? "its end" : fmt::format("\"{:.20}\"", rest_);
    fail(fmt::format("cannot be read at {}; write it like {}", place, example_));
  }
  [[noreturn]] void fail(std::string_view problem) const { throw InputError(where_, text_, problem); }

 private:
  void skip(std::string_view these) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(these), rest_.size()));
  }

  std::string_view text_;
  std::string_view rest_;
  const Location& where_;
  std::string_view example_;
};

std::vector<std::string> read_list(Scanner& in) {
  std::vector<std::string> values = {in.key()};
  while (in.take(",")) values.push_back(in.value());
  if (!in.take(")")) in.fail();
  return values;
}

std::string read_bound(Scanner& in) {
  std::string word = in.key();
  if (!parse_number<std::int64_t>(word)) in.fail("compares with no whole number");
  return word;
}

Requirement read_requirement(Scanner& in) {
  using Operator = Requirement::Operator;
  if (in.take("!")) return {in.key(), Operator::does_not_exist, {}};
  const std::string key = in.key();
  if (in.take("==") || in.take("=")) return {key, Operator::in, {in.value()}};
  if (in.take("!=")) return {key, Operator::not_in, {in.value()}};
  if (in.take(">")) return {key, Operator::greater, {read_bound(in)}};
  if (in.take("<")) return {key, Operator::less, {read_bound(in)}};
  // "zone in a" and "zone not in (a)" would otherwise ask for labels named "in" and "not".
  const std::string word = lower_case(key);
  if (word == "in" || word == "notin" || word == "not" || word == "and" || word == "or") in.fail();
  if (in.open_list("in")) return {key, Operator::in, read_list(in)};
  if (in.open_list("notin")) return {key, Operator::not_in, read_list(in)};
  return {key, Operator::exists, {}};
}

TaintEffect read_effect(Scanner& in) {
  const std::string word = in.key();
  const auto* found = std::ranges::find(taint_effect_names, folded(word), folded);
  if (found == taint_effect_names.end())
    in.fail(fmt::format("has an unknown effect; {}", suggest(word, taint_effect_names)));
  return static_cast<TaintEffect>(found - taint_effect_names.begin());
}

Toleration read_toleration(Scanner& in) {
  Toleration toleration{.key = in.key()};
  if (in.take("=")) toleration.value = in.value();
  if (in.take(":")) toleration.effect = read_effect(in);
  return toleration;
}

}  // namespace

Labels parse_labels(std::string_view text, const Location& where) {
  Labels labels;
  for (Scanner in(text, where, "disk=ssd,rack=7"); in.next_item();) {
    const std::string key = in.key();
    if (!in.take("=")) in.fail();
    const std::string value = in.value();
    if (labels.try_emplace(key, value).first->second != value)
      in.fail(fmt::format("gives {} two values", key));
  }
  return labels;
}

Selector parse_selector(std::string_view text, const Location& where) {
  Selector selector;
  for (Scanner in(text, where, "disk=ssd,zone in (a,b),!spot"); in.next_item();) {
    selector.requirements.push_back(read_requirement(in));
  }
  return selector;
}

std::vector<Taint> parse_taints(std::string_view text, const Location& where) {
  std::vector<Taint> taints;
  for (Scanner in(text, where, "dedicated=ml:NoSchedule"); in.next_item();) {
    const Toleration parts = read_toleration(in);
    if (!parts.effect) in.fail("has a taint with no effect; write it like dedicated=ml:NoSchedule");
    taints.push_back({parts.key, parts.value.value_or(""), *parts.effect});
  }
  return taints;
}

std::vector<Toleration> parse_tolerations(std::string_view text, const Location& where) {
  std::vector<Toleration> tolerations;
  for (Scanner in(text, where, "dedicated=ml:NoSchedule"); in.next_item();) {
    Toleration& toleration = tolerations.emplace_back(read_toleration(in));
    if (toleration.key == "*") toleration.key.clear();
  }
  return tolerations;
}

}  // namespace stowage
