#include "cluster/selector.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text.hpp"
#include "cluster/node_labels.hpp"

namespace stowage {
namespace {

std::optional<std::int64_t> as_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return parse_number<std::int64_t>(text);
}

}  // namespace

bool Requirement::holds(const Labels& labels) const {
  const auto label = labels.find(key);
  if (label == labels.end()) return op == Operator::not_in || op == Operator::does_not_exist;
  if (op == Operator::exists || op == Operator::does_not_exist) return op == Operator::exists;
  if (label->second == unknown_value) return false;
  if (op == Operator::in || op == Operator::not_in) {
    return (std::ranges::find(values, label->second) != values.end()) == (op == Operator::in);
  }
  const auto actual = as_integer(label->second);
  const auto bound = values.size() == 1 ? as_integer(values[0]) : std::nullopt;
  return actual && bound && (op == Operator::greater ? *actual > *bound : *actual < *bound);
}

Selector Selector::equal_to(const Labels& labels) {
  Selector selector;
  for (const auto& [key, value] : labels) {
    selector.requirements.push_back({key, Requirement::Operator::in, {value}});
  }
  return selector;
}

bool Selector::matches(const Labels& labels) const {
  return std::ranges::all_of(requirements, [&](const Requirement& each) { return each.holds(labels); });
}

bool NodeTerm::matches(const std::string& node_name, const Labels& node_labels) const {
  if (fields.requirements.empty()) return !labels.requirements.empty() && labels.matches(node_labels);
  return labels.matches(node_labels) && fields.matches({{"metadata.name", node_name}});
}

bool NodeAffinity::matches(const std::string& node_name, const Labels& node_labels) const {
  return std::ranges::any_of(terms,
                             [&](const NodeTerm& term) { return term.matches(node_name, node_labels); });
}

}  // namespace stowage
