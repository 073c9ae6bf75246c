#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace stowage {

using Labels = std::map<std::string, std::string, std::less<>>;

/// One condition on one label.
struct Requirement {
  enum class Operator { in, not_in, exists, does_not_exist, greater, less };

  std::string key;
  Operator op = Operator::in;
  std::vector<std::string> values;

  /// `not_in` holds when the label is absent. `greater` and `less` compare integers.
  bool holds(const Labels& labels) const;
  auto operator<=>(const Requirement&) const = default;
};

/// Requirements that must all hold, so the empty selector matches everything. Where Kubernetes allows a null
/// selector, which matches nothing, the field is a std::optional.
struct Selector {
  std::vector<Requirement> requirements;

  static Selector equal_to(const Labels& labels);
  bool matches(const Labels& labels) const;
  auto operator<=>(const Selector&) const = default;
};

/// One term of a node affinity. A term with no requirement at all matches no node.
struct NodeTerm {
  Selector labels;
  Selector fields;  ///< Sees the node's name under the key "metadata.name".

  bool matches(const std::string& node_name, const Labels& node_labels) const;
  auto operator<=>(const NodeTerm&) const = default;
};

/// Terms of which one must hold.
struct NodeAffinity {
  std::vector<NodeTerm> terms;

  bool matches(const std::string& node_name, const Labels& node_labels) const;
  auto operator<=>(const NodeAffinity&) const = default;
};

}  // namespace stowage
