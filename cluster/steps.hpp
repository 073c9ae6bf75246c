#pragma once

#include <string_view>
#include <vector>

#include "cluster/plan.hpp"

// The one model of a plan: waves of typed steps. `Plan` and `PlanSteps` are views of it.
// docs/architecture.md shows how to add a kind.

namespace stowage {

enum class StepKind {
  clear,     ///< A stuck pod is deleted from `from`.
  stop,      ///< A pod on `from` is evicted. It keeps its room until the wave ends.
  detach,    ///< A pod on `from` leaves its ReplicaSet, and goes on serving until the wave ends.
  start,     ///< Its replacement, or a pod that had no node, is placed on `to`.
  release,   ///< The node `from` is no longer kept.
  provision  ///< The absent node `to` comes to exist, with its DaemonSets' pods.
};

/// Both steps of a move have its `from` and its `to`. What does not apply is "" in names, and -1 in ids.
template <typename Id>
struct BasicStep {
  StepKind kind = StepKind::start;
  Id pod;
  Id from;
  Id to;
  bool start_first = false;  ///< Of a start: the move's other step is a detach, and not a stop.
};

/// Whether the step is the first of a running pod's move.
constexpr bool is_departure(StepKind kind) { return kind == StepKind::stop || kind == StepKind::detach; }

/// The step that must come before a running pod's start.
template <typename Step>
Step departure_for(Step start) {
  start.kind = start.start_first ? StepKind::detach : StepKind::stop;
  return start;
}

/// The effect of a step, on any picture of a cluster that has these operations. It checks nothing.
template <typename Id, typename Cluster>
void take_effect(const BasicStep<Id>& step, Cluster& cluster) {
  switch (step.kind) {
    case StepKind::clear:
      return cluster.lift(step.pod);
    case StepKind::stop:
      return cluster.evict(step.pod);
    case StepKind::detach:
      return cluster.detach(step.pod);
    case StepKind::start:
      return cluster.put(step.pod, step.to);
    case StepKind::release:
      return cluster.set_spare(step.from, false);
    case StepKind::provision:
      return cluster.set_spare(step.to, true);
  }
}

/// Orders a wave, given as the start of each of its moves: after `steps`, which add its new nodes, all of its
/// pods depart, and then they start as listed. `nowhere` is the `from` of a pod that has no node.
template <typename Step, typename Id>
std::vector<Step> with_departures(const std::vector<Step>& starts, const Id& nowhere,
                                  std::vector<Step> steps = {}) {
  steps.reserve(steps.size() + 2 * starts.size());
  for (const Step& start : starts) {
    if (start.from != nowhere) steps.push_back(departure_for(start));
  }
  steps.insert(steps.end(), starts.begin(), starts.end());
  return steps;
}

/// A step in the names of a plan, which must outlive it.
struct NamedStep : BasicStep<std::string_view> {
  const Move* move = nullptr;  ///< For a step of a move.
  const Provision* provision = nullptr;
};

/// The clean-up, then each wave, then the release. So the plan's wave n, counted from 1, is at position n.
/// A new node whose wave the plan does not have has no step.
std::vector<std::vector<NamedStep>> steps_of(const Plan& plan);

}  // namespace stowage
