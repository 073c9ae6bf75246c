#pragma once

#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "models/rule.hpp"

// A built-in rule is a file of this folder that defines `RuleType FILE_rule()`, and a line in its
// CMakeLists.txt.

namespace stowage {

/// A row of the linear program: the kept nodes' `supply` must add up to `required`.
struct SupplyFloor {
  double required = 0;
  std::vector<double> supply;   ///< By node.
  double slack = 0;             ///< How much more a real plan may turn out to need.
  bool binds_all_plans = true;  ///< If not, only our own plans keep to it, and no bound may rest on it.
};

/// A replica that dispatch is about to add to a cluster. It is not in the problem.
struct NewPod {
  const Problem& problem;
  const Pod& pod;
  const Tenant& tenant;
  bool guided = false;  ///< A chosen plan is still to be carried out there.
};

/// What a rule tells the rest of Stowage about itself. It needs only a name and `make`: every default is
/// safe, at some cost in speed or in the tightness of the bound.
struct RuleType {
  std::string_view name;

  /// For the snapshot's placement. Null when nothing in the problem calls for the rule.
  std::unique_ptr<Rule> (*make)(const Placement& start) = nullptr;

  /// Whether it could refuse the pod on a node that it does not close, `watches` apart. If no rule could,
  /// dispatch only counts room.
  bool (*bears_on)(const NewPod& arrival) = [](const NewPod&) { return true; };

  /// Adds the selectors by which a pod with these constraints makes the rule bear on other pods.
  void (*watches)(const Constraints& constraints, std::set<Selector>& selectors) = nullptr;

  /// Whether it keeps every new pod off the node, at this stage of a plan.
  bool (*closes)(const Rule& rule, const Placement& stage, NodeId node) = nullptr;

  /// What every valid end state meets.
  std::vector<SupplyFloor> (*supply_floors)(const Placement& start) = nullptr;

  /// Stands for its explanations where they are counted over many nodes. Empty if those do not differ.
  std::string_view general_reason;

  /// What an operator can do when it keeps a node. May be empty.
  std::string_view remedy;

  /// A pod that moves may leave it unsettled until another has followed.
  bool lapses_between_moves = false;

  /// A node on which it is broken counts against `quality` until that is mended.
  bool mending_is_a_wish = false;
};

/// The built-in rules, in the order in which they are asked. Only tests add to it.
std::vector<RuleType>& rule_types();

/// The defaults for a name that is not built in, such as that of a program's own rule.
const RuleType& rule_type(std::string_view name);

/// For `bears_on`.
inline bool bears_on_no_pod(const NewPod& /*arrival*/) { return false; }

}  // namespace stowage
