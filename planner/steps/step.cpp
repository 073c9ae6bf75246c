#include "planner/steps/step.hpp"

#include <algorithm>

namespace stowage {

Positions positions_of(const Problem& problem) {
  Positions positions{std::vector<NodeId>(problem.pod_count()), std::vector<bool>(problem.node_count())};
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) positions.node_of[pod] = problem.pod(pod).home;
  std::fill(positions.released.begin() + problem.existing_count(), positions.released.end(), true);
  return positions;
}

std::vector<std::vector<Step>> steps_of(const PlanSteps& plan, Positions& positions) {
  std::vector<std::vector<Step>> waves;
  const auto add_wave = [&](std::vector<Step> steps) {
    for (const Step& step : waves.emplace_back(std::move(steps))) take_effect(step, positions);
  };
  std::vector<Step> steps;
  steps.reserve(plan.cleanup.size());
  for (const PodId pod : plan.cleanup)
    steps.push_back({StepKind::clear, pod, positions.node_of[pod], no_node});
  add_wave(steps);
  for (const auto& wave : plan.waves) {
    steps.clear();
    for (const PlanSteps::Step& move : wave)
      steps.push_back({StepKind::start, move.pod, positions.node_of[move.pod], move.to, move.start_first});
    std::vector<Step> additions;
    for (const auto& [node, its_wave] : plan.provision) {
      if (its_wave == std::ssize(waves)) additions.push_back({StepKind::provision, no_pod, no_node, node});
    }
    add_wave(with_departures(steps, no_node, std::move(additions)));
  }
  steps.clear();
  for (const NodeId node : plan.release) steps.push_back({StepKind::release, no_pod, node, no_node});
  add_wave(steps);
  return waves;
}

std::vector<std::vector<Step>> steps_of(const PlanSteps& plan, const Problem& problem) {
  Positions positions = positions_of(problem);
  return steps_of(plan, positions);
}

void add_to(PlanSteps& plan, const Step& step) {
  switch (step.kind) {
    case StepKind::clear:
      return plan.cleanup.push_back(step.pod);
    case StepKind::stop:
    case StepKind::detach:
      return;
    case StepKind::start:
      return plan.waves.back().push_back({step.pod, step.to, step.start_first});
    case StepKind::release:
      return plan.release.push_back(step.from);
    case StepKind::provision:
      return plan.provision.push_back({step.to, static_cast<std::int32_t>(plan.waves.size())});
  }
}

}  // namespace stowage
