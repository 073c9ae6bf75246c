#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/traits.hpp"
#include "models/refusal.hpp"
#include "models/rules/eligibility.hpp"
#include "scheduler/explain/causes.hpp"
#include "scheduler/explain/what_if.hpp"

namespace stowage {
namespace {

/// Asks what would happen if this one pod were put back where it was.
std::string why_it_moves(const Model& model, State& end, PodId pod) {
  const Problem& problem = model.problem();
  const NodeId home = problem.pod(pod).home;
  const std::string& name = problem.snapshot().nodes[home].name;
  if (problem.node(home).grade == Grade::fatal) return fmt::format("{} is graded fatal", name);
  if (!end.placement().kept(home)) return fmt::format("the plan releases {}", name);
  if (end.placement().node_of(pod) == home) return "it steps aside for another pod, and comes back";

  const Objectives planned = model.score(end.placement());
  end.lift(pod);
  if (!end.may_rest(pod, home)) {
    std::vector<std::string> newcomers;
    for (const PodId other : end.placement().pods_on(home)) {
      if (problem.pod(other).home != home) newcomers.push_back(problem.snapshot().pods[other].name);
    }
    std::ranges::sort(newcomers);
    const std::string refusal = end.refusal(pod, home).value_or(Refusal{"", "a rule forbids it"}).reason;
    return newcomers.empty() ? fmt::format("it could not stay on {} after the other moves: {}", name, refusal)
                             : fmt::format("it makes way on {} for {}. If it stayed: {}", name,
                                           some_of(newcomers), refusal);
  }
  end.put(pod, home);
  for (const auto& rule : end.rules()) {
    if (!rule->settled(end.placement()))
      return fmt::format("if it stayed, the other moves would leave the rule {} unmet", rule->name());
  }
  const Objectives unmoved = model.score(end.placement());
  std::vector<std::string> gains;
  for (const Objective each : all_objectives) {
    if (sense_of(each) * (unmoved[each] - planned[each]) > 1e-9 * std::max(1.0, std::abs(planned[each])))
      gains.push_back(fmt::format("{} by {:.3g}", name_of(each), std::abs(unmoved[each] - planned[each])));
  }
  if (gains.empty())
    return "on its own the move improves no objective, though others may need its room on the way";
  return fmt::format("the move improves {}", fmt::join(gains, ", "));
}

void explain_staying(State& end, PodId pod, PodAnswer& answer) {
  const Problem& problem = end.problem();
  const PodFacts& facts = problem.pod(pod);
  if (!facts.movable) {
    answer.verdict = PodAnswer::Verdict::held;
    answer.causes = holds_as_causes(problem, pod);
    answer.why = facts.home == no_node ? "it is not ours to place" : "it is held";
  } else if (facts.home == no_node || problem.node(facts.home).grade == Grade::fatal) {
    answer.verdict = facts.home == no_node ? PodAnswer::Verdict::pending : PodAnswer::Verdict::stranded;
    answer.why = "no node takes it, and no moves were found that would make room";
    answer.obstacles = obstacles_at_end(end, pod, false);
  } else if (const auto need = tying_need(problem, pod)) {
    answer.why = fmt::format("the rule {} leaves it no other node: {}", need->rule, need->reason);
  } else {
    answer.why = "it is free to move, but this plan keeps its node and has no need to";
  }
}

}  // namespace

PodAnswer explain_pod(const Snapshot& snapshot, const Settings& settings, const PlanSteps& steps,
                      const std::string& name) {
  require_new_nodes(snapshot, steps);
  const auto found = snapshot.find_pod(name);
  if (!found) {
    const bool lacks_space = traits_of(snapshot).has_namespaces && name.find('/') == std::string::npos;
    throw InputError({}, name,
                     lacks_space ? "is no pod of the run's snapshot; write namespace/name"
                                 : "is no pod of the run's snapshot");
  }
  const PodId pod = *found;
  PodAnswer answer{.node = snapshot.pods[pod].node};
  for (int wave = 0; wave < std::ssize(steps.waves); ++wave) {
    for (const PlanSteps::Step step : steps.waves[wave]) {
      if (step.pod == pod) answer.route.push_back({wave + 1, snapshot.nodes[step.to].name});
    }
  }
  const Model model(snapshot, settings);
  State end(model);
  go_to_end(end, steps);
  if (std::ranges::count(steps.cleanup, pod) > 0) {
    answer.verdict = PodAnswer::Verdict::cleared;
    answer.why = "it is stuck Terminating, and safe to clear";
  } else if (answer.route.empty()) {
    explain_staying(end, pod, answer);
  } else if (answer.node.empty()) {
    answer.verdict = PodAnswer::Verdict::placed;
    answer.why = "every plan first places the Pending pods that it can";
  } else {
    answer.verdict = PodAnswer::Verdict::moves;
    answer.why = why_it_moves(model, end, pod);
  }
  return answer;
}

}  // namespace stowage
