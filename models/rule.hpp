#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "models/tracker.hpp"

namespace stowage {

/// Admits or refuses a pod's arrival on a node. docs/architecture.md shows how to add one.
class Rule : public Tracker {
 public:
  enum class Scope {
    node,  ///< It looks only at the node. It is waived for a pod's return to a home that has had no arrival.
    cluster  ///< A change on one node can alter its verdict on another.
  };

  virtual std::unique_ptr<Rule> clone() const = 0;
  virtual std::string_view name() const = 0;
  virtual Scope scope() const { return Scope::node; }

  /// Whether `pod`, which has no node at this moment, may go to `node`. On the hot path.
  virtual bool admits(const Placement& placement, PodId pod, NodeId node) const = 0;

  /// Why it may not. Called only after a refusal.
  virtual std::string explain(const Placement& placement, PodId pod, NodeId node) const = 0;

  /// Whether the pods on a node break the rule among themselves. Must read no counters.
  virtual bool broken_on(const Placement& /*placement*/, NodeId /*node*/) const { return false; }

  /// Whether a plan may end here, which a departure can spoil as well as an arrival. On the hot path.
  virtual bool settled(const Placement& /*placement*/) const { return true; }

  /// When not settled: whether leaving this class alone might have avoided it.
  virtual bool blames(ClassId kind) const { return concerns(kind); }

  /// Why a plan that ends here is invalid. A rule may be unsettled, as a matter of care, with no complaint.
  virtual std::optional<std::string> complaint(const Placement& /*placement*/) const { return std::nullopt; }
};

}  // namespace stowage
