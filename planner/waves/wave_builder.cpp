#include "planner/waves/wave_builder.hpp"

#include <algorithm>
#include <utility>

#include "models/rules/capacity.hpp"

namespace stowage {

bool WaveBuilder::can_spare(PodId pod) const {
  return state_.placement().node_of(pod) == no_node || interpreter_.can_spare(pod);
}

bool WaveBuilder::take(const Step& step) {
  if (!interpreter_.allows(step)) return false;
  interpreter_.apply(step);
  return true;
}

bool WaveBuilder::add(PodId pod, NodeId to) {
  const Problem& problem = state_.problem();
  const NodeId from = state_.placement().node_of(pod);
  // Most trials end here, before anything has to be undone.
  if (from == to || !fits(state_.placement(), to, problem.pod(pod).kind, problem.sizes().nothing()) ||
      !can_spare(pod))
    return false;
  const Interpreter::Mark before = interpreter_.mark();
  const Step start{StepKind::start, pod, from, to};
  if ((from == no_node || take({StepKind::stop, pod, from, to})) && take(start)) {
    starts_.push_back(start);
    return true;
  }
  interpreter_.revert(before);
  return false;
}

/// Makes the wave in the order in which it will really happen, and drops the moves that are refused.
bool WaveBuilder::retake_all() {
  interpreter_.revert(start_);
  const std::vector<Step> steps = with_departures(starts_, no_node);
  const std::size_t moves = std::exchange(starts_, {}).size();
  for (const Step& step : steps) {
    if (take(step) && step.kind == StepKind::start) starts_.push_back(step);
  }
  return starts_.size() == moves;
}

std::vector<PlanSteps::Step> WaveBuilder::finish() {
  // Only a rule that looks past the node can be upset by an eviction: it may lose a companion, or lower a
  // minimum.
  const auto far_sighted = [](const auto& rule) { return rule->scope() == Rule::Scope::cluster; };
  if (starts_.size() > 1 && std::ranges::any_of(state_.rules(), far_sighted)) {
    const Step first = starts_.front();
    while (!retake_all()) {
      if (starts_.empty()) starts_.push_back(first);
    }
  }
  interpreter_.end_wave();
  state_.commit();
  PlanSteps view{.waves = {{}}};
  for (const Step& start : starts_) add_to(view, start);
  return std::move(view.waves.front());
}

}  // namespace stowage
