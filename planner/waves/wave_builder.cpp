#include "planner/waves/wave_builder.hpp"

#include <algorithm>
#include <utility>

#include "models/rules/capacity.hpp"

namespace stowage {

bool WaveBuilder::can_spare(PodId pod) const {
  const NodeId from = state_.placement().node_of(pod);
  if (is_full() || from == no_node) return !is_full();
  const bool starts_first = state_.problem().mobility(pod).ways.by_starting_first;
  return interpreter_.allowance().has(starts_first ? StepKind::detach : StepKind::stop, pod) &&
         can_receive(from);
}

bool WaveBuilder::has_spared_all_like(PodId pod) const {
  const Problem& problem = state_.problem();
  const WaveAllowance& allowance = interpreter_.allowance();
  return problem.pod(pod).home != no_node &&
         (!allowance.workload_allows(pod) ||
          (!problem.mobility(pod).ways.by_starting_first && !allowance.budget_allows(pod)));
}

bool WaveBuilder::is_full() const {
  const int most = state_.problem().settings().waves.moves;
  return most > 0 && std::ssize(starts_) >= most;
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
      !can_spare(pod) || (from != no_node && !can_receive(to)))
    return false;
  const Ways ways = problem.mobility(pod).ways;
  if (!ways.by_starting_first) return take_move({StepKind::start, pod, from, to});
  // Its own old copy may stand in its way, by anti-affinity or spread.
  return take_move({StepKind::start, pod, from, to, true}) ||
         (ways.falls_back && take_move({StepKind::start, pod, from, to}));
}

bool WaveBuilder::take_move(const Step& start) {
  const Interpreter::Mark before = interpreter_.mark();
  const bool adds = state_.problem().is_new(start.to) && !state_.placement().kept(start.to);
  const Step addition{StepKind::provision, no_pod, no_node, start.to};
  if ((!adds || take(addition)) && (start.from == no_node || take(departure_for(start))) && take(start)) {
    if (adds) additions_.push_back(addition);
    starts_.push_back(start);
    return true;
  }
  interpreter_.revert(before);
  return false;
}

/// Makes the wave in the order in which it will really happen, and drops the moves that are refused.
bool WaveBuilder::retake_all() {
  interpreter_.revert(start_);
  std::vector<Step> needed = additions_;
  std::erase_if(needed,
                [&](const Step& step) { return std::ranges::count(starts_, step.to, &Step::to) == 0; });
  const std::vector<Step> steps = with_departures(starts_, no_node, needed);
  const std::size_t moves = std::exchange(starts_, {}).size();
  for (const Step& step : steps) {
    if (take(step) && step.kind == StepKind::start) starts_.push_back(step);
  }
  if (starts_.size() < moves) return false;
  additions_ = std::move(needed);
  return true;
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
