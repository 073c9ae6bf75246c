#include "planner/waves/wave_builder.hpp"

#include <algorithm>

#include "models/rules/capacity.hpp"

namespace stowage {

bool WaveBuilder::can_spare(PodId pod) const {
  return state_.placement().node_of(pod) == no_node ||
         (quotas_.workload_allows(pod) && quotas_.budget_allows(pod));
}

bool WaveBuilder::add(PodId pod, NodeId to) {
  const Problem& problem = state_.problem();
  const NodeId from = state_.placement().node_of(pod);
  const ClassId kind = problem.pod(pod).kind;
  if (from == to || !fits(state_.placement(), to, kind, problem.sizes().nothing()) || !can_spare(pod))
    return false;
  const State::Mark before = state_.mark();
  if (from != no_node) state_.evict(pod);
  if (!state_.admits(pod, to)) {
    state_.revert(before);
    return false;
  }
  state_.put(pod, to);
  if (from != no_node) quotas_.take(pod);
  steps_.push_back({pod, from, to});
  return true;
}

/// Makes the wave as it will really happen, all evictions first, and drops the steps that are refused.
bool WaveBuilder::replay() {
  state_.revert(start_);
  for (const Step& step : steps_) {
    if (step.from != no_node) state_.evict(step.pod);
  }
  return 0 == std::erase_if(steps_, [&](const Step& step) {
           if (!state_.admits(step.pod, step.to)) return true;
           state_.put(step.pod, step.to);
           return false;
         });
}

std::vector<PlanSteps::Step> WaveBuilder::finish() {
  // Only a rule that looks past the node can be upset by an eviction: it may lose a companion, or lower a
  // minimum.
  const auto far_sighted = [](const auto& rule) { return rule->scope() == Rule::Scope::cluster; };
  if (steps_.size() > 1 && std::ranges::any_of(state_.rules(), far_sighted)) {
    const Step first = steps_.front();
    while (!replay()) {
      if (steps_.empty()) steps_.push_back(first);
    }
  }
  std::vector<PlanSteps::Step> wave;
  wave.reserve(steps_.size());
  for (const Step& step : steps_) {
    if (step.from != no_node) state_.vacate(step.pod, step.from);
    wave.push_back({step.pod, step.to});
  }
  state_.commit();
  return wave;
}

}  // namespace stowage
