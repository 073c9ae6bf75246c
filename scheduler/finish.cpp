#include "scheduler/finish.hpp"

#include <algorithm>
#include <set>

#include "cluster/fingerprint.hpp"
#include "planner/replay.hpp"
#include "planner/survey.hpp"
#include "planner/waves/wave_builder.hpp"

namespace stowage {
namespace {

using Steps = std::vector<PlanSteps::Step>;

/// Puts up to `most` of the steps into each wave. None when some find no turn.
std::optional<std::vector<Steps>> in_waves_of(std::size_t most, const Model& model, Steps left) {
  State state(model);
  state.set_all_spare(true);
  std::vector<Steps> waves;
  while (!left.empty()) {
    WaveBuilder wave(state);
    for (std::size_t at = 0; at < std::min(most, left.size()); ++at) wave.add(left[at].pod, left[at].to);
    if (wave.size() == 0) return std::nullopt;
    waves.push_back(wave.finish());
    std::erase_if(left, [&](PlanSteps::Step step) { return state.placement().node_of(step.pod) == step.to; });
  }
  return waves;
}

/// Steps that are legal one at a time, in this order, as waves. Each pod has one step.
std::vector<Steps> in_waves(const Model& model, const Steps& steps) {
  if (steps.empty()) return {};
  const auto is_pending = [&](PlanSteps::Step step) { return model.problem().pod(step.pod).home == no_node; };
  if (std::ranges::all_of(steps, is_pending)) return {steps};
  if (auto waves = in_waves_of(steps.size(), model, steps)) return std::move(*waves);
  // Taking a later step early has blocked an earlier one. If even this fails, the verifier says why.
  return in_waves_of(1, model, steps).value_or(std::vector<Steps>{steps});
}

PlanSteps steps_of(const Model& model, const Simulator& simulator) {
  const Problem& problem = model.problem();
  PlanSteps steps{.waves = in_waves(model, simulator.steps())};
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    const NodeId node = simulator.placement().node_of(pod);
    if (node == no_node) {
      if (!problem.kind_of(pod).terminating) steps.left_pending.push_back(pod);
    } else if (problem.pod(pod).movable && problem.node(node).grade == Grade::fatal) {
      steps.left_on_fatal_nodes.push_back(pod);
    }
  }
  return steps;
}

}  // namespace

std::optional<Scheduled> finish(const Snapshot& snapshot, const Model& model, Simulator& simulator,
                                std::vector<Creation> creates, const Extensions* extensions,
                                Urgency urgency) {
  const Problem& problem = model.problem();
  const PlanSteps steps = steps_of(model, simulator);
  const RunSummary basis{
      .settings = problem.settings(), .fingerprint = fingerprint_of(snapshot), .plans = {{}}};
  Scheduled result{named_plan(basis, roster_of(problem), 0, steps)};
  result.plan.creates = std::move(creates);
  std::size_t pods = snapshot.pods.size();
  for (const Creation& creation : result.plan.creates) pods += creation.names.size();
  // Replicas that were not placed are in the model, but will not be in the verifier's.
  const bool moves = std::ranges::any_of(
      simulator.steps(), [&](PlanSteps::Step step) { return problem.pod(step.pod).home != no_node; });
  const Scoring scoring = moves ? Scoring::with_exposure : Scoring::objectives;
  Verdict verdict = pods == problem.snapshot().pods.size()
                        ? verify_on(model, result.plan, scoring)
                        : verify_with(scoring, snapshot, problem.settings(), result.plan, extensions);
  if (verdict.violation && urgency == Urgency::comes_first && model.survival() != nullptr) {
    Settings& lowered = result.plan.settings.value();
    lowered.survive = Survive::none;
    lowered.growth = {};
    result.warnings.push_back("this plan cannot wait, so it goes ahead though " + verdict.violation->message);
    verdict = verify_with(scoring, snapshot, lowered, result.plan, extensions);
  }
  if (verdict.violation) return std::nullopt;
  result.summary = verdict.summary;
  note_scores(verdict, result.plan);

  std::set<NodeId> reopened;
  for (const Steps& wave : steps.waves) {
    for (const auto [pod, to] : wave) {
      if (simulator.released(to)) reopened.insert(to);
    }
  }
  for (const NodeId node : reopened) result.reopened.push_back(snapshot.nodes[node].name);
  if (const auto conflict = simulator.conflict_with_guide())
    result.warnings.push_back("the rest of the chosen plan cannot follow this one as it is: " + *conflict);
  return result;
}

}  // namespace stowage
