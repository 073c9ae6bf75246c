#include "formats/kubernetes/selectors.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "base/sorted_set.hpp"

namespace stowage {
namespace {

using Operator = Requirement::Operator;

/// In the order of the enumeration.
constexpr std::array<std::string_view, 6> operator_names = {"In",           "NotIn", "Exists",
                                                            "DoesNotExist", "Gt",    "Lt"};

bool takes(Operator op, std::size_t values, bool on_nodes) {
  if (op == Operator::in || op == Operator::not_in) return values > 0;
  if (op == Operator::exists || op == Operator::does_not_exist) return values == 0;
  return on_nodes && values == 1;
}

void add_expressions(Field expressions, bool on_nodes, Selector& selector, Unsupported& unsupported) {
  for (const Field expression : expressions.items()) {
    const std::string_view name = expression["operator"].required_text();
    const auto* known = std::ranges::find(operator_names, name);
    Requirement requirement{.key = std::string(expression["key"].required_text()),
                            .values = expression["values"].texts()};
    if (known == operator_names.end()) {
      unsupported.push_back(fmt::format("selector operator {}", name));
      continue;
    }
    requirement.op = static_cast<Operator>(known - operator_names.begin());
    if (!takes(requirement.op, requirement.values.size(), on_nodes)) {
      unsupported.push_back(fmt::format("malformed selector with operator {}", name));
      continue;
    }
    make_sorted_set(requirement.values);
    selector.requirements.push_back(std::move(requirement));
  }
  make_sorted_set(selector.requirements);
}

}  // namespace

void note_unknown_fields(Field object, std::initializer_list<std::string_view> known,
                         Unsupported& unsupported) {
  for (const Field member : object.members()) {
    if (member && std::ranges::find(known, member.key()) == known.end()) {
      unsupported.push_back(fmt::format("scheduling field {}", member.key()));
    }
  }
}

std::optional<Selector> read_label_selector(Field selector, Unsupported& unsupported) {
  if (!selector) return std::nullopt;
  note_unknown_fields(selector, {"matchLabels", "matchExpressions"}, unsupported);
  Selector result = Selector::equal_to(selector["matchLabels"].labels());
  add_expressions(selector["matchExpressions"], false, result, unsupported);
  return result;
}

NodeTerm read_node_term(Field term, Unsupported& unsupported) {
  const std::size_t noted = unsupported.size();
  note_unknown_fields(term, {"matchExpressions", "matchFields"}, unsupported);
  NodeTerm result;
  add_expressions(term["matchExpressions"], true, result.labels, unsupported);
  add_expressions(term["matchFields"], true, result.fields, unsupported);
  for (const Requirement& each : result.fields.requirements) {
    if (each.key != "metadata.name") unsupported.push_back("node field " + each.key);
  }
  return unsupported.size() == noted ? result : NodeTerm{};
}

std::optional<NodeAffinity> read_node_affinity(Field selector, Unsupported& unsupported) {
  if (!selector) return std::nullopt;
  note_unknown_fields(selector, {"nodeSelectorTerms"}, unsupported);
  NodeAffinity affinity;
  for (const Field term : selector["nodeSelectorTerms"].items()) {
    affinity.terms.push_back(read_node_term(term, unsupported));
  }
  return affinity;
}

void fold_label_keys(Field keys, Operator op, const Labels& labels, std::optional<Selector>& selector) {
  if (!selector) return;
  for (const Field key : keys.items()) {
    const auto label = labels.find(key.text());
    if (label != labels.end()) selector->requirements.push_back({label->first, op, {label->second}});
  }
  // Newer API servers have folded them in already.
  make_sorted_set(selector->requirements);
}

}  // namespace stowage
