#pragma once

#include <memory>

#include "models/tracker.hpp"

namespace stowage {

/// One pod going to a node, and perhaps another coming back from there in its place.
struct Exchange {
  PodId pod = no_pod;
  NodeId from = no_node;  ///< `no_node` when the pod has none, and then there is no `other`.
  NodeId to = no_node;
  PodId other = no_pod;

  /// The sum of `value(pod, node)` after the exchange, less the sum before it.
  template <typename Value>
  double change_in(Value value) const {
    double change = value(pod, to) - (from == no_node ? 0 : value(pod, from));
    if (other != no_pod) change += value(other, from) - value(other, to);
    return change;
  }

  /// The price that it adds by filling a released node, less what it saves by emptying a kept one.
  double change_in_price(const Placement& placement) const {
    const Problem& problem = placement.problem();
    if (other != no_pod) return 0;
    const bool empties = from != no_node && placement.tenants(from) == 1 && !placement.spare(from) &&
                         !problem.node(from).pinned;
    return (placement.kept(to) ? 0 : problem.node(to).price) - (empties ? problem.node(from).price : 0);
  }
};

/// A cost of a placement, to be made small. An objective that is best when high is negated.
class Term : public Tracker {
 public:
  virtual std::unique_ptr<Term> clone() const = 0;

  /// From its counters. On the hot path.
  virtual double value(const Placement& placement) const = 0;

  /// From scratch, trusting no counter.
  virtual double full(const Placement& placement) const = 0;

  /// What an exchange would add to the value, without making it. Exchanges that look too dear are never
  /// tried, and the rest are priced by `value`; so this may be too low, but should not be too high.
  virtual double estimate(const Placement& placement, const Exchange& exchange) const = 0;

  /// False when no plan for this problem can change the value.
  virtual bool varies() const { return true; }

  /// About how much one pod's move changes the value when it matters. Weights are set against this.
  virtual double grain() const { return 1; }
};

}  // namespace stowage
