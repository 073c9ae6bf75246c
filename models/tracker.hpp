#pragma once

#include <memory>

#include "models/placement.hpp"

namespace stowage {

/// Keeps counters in step with a placement. It is made from the placement as it stands, and is then told of
/// each change just after it. Every change may be undone by its opposite.
class Tracker {
 public:
  virtual ~Tracker() = default;

  /// Whether it has anything to do with pods of this class. Asked once; the others are never shown to it.
  virtual bool concerns(ClassId /*kind*/) const { return true; }

  /// A pod has come to a node (`change` is 1) or left it (-1).
  virtual void count(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/, int /*change*/) {}

  /// A node is now kept (`change` is 1) or released (-1).
  virtual void count_kept(const Placement& /*placement*/, NodeId /*node*/, int /*change*/) {}

  /// A node that has no pod is gone from the cluster (`change` is -1), or is back or new (1).
  virtual void count_present(const Placement& /*placement*/, NodeId /*node*/, int /*change*/) {}
};

/// Gives a rule or a term its `clone`. Tables that never change belong behind a shared pointer.
template <typename Self, typename Base>
class Cloned : public Base {  // NOLINT(bugprone-crtp-constructor-accessibility): made only as a base
 public:
  std::unique_ptr<Base> clone() const override {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }
};

/// Calls `visit(pod, node)` for each pod and ghost that has a node.
template <typename Visit>
void for_each_placed(const Placement& placement, Visit visit) {
  for (PodId pod = 0; pod < placement.problem().pod_and_ghost_count(); ++pod) {
    if (placement.node_of(pod) != no_node) visit(pod, placement.node_of(pod));
  }
}

}  // namespace stowage
