#include "cluster/run.hpp"

#include <unordered_map>

namespace stowage {

Plan named_plan(const RunSummary& summary, const Roster& roster, int id, const PlanSteps& steps) {
  Plan plan;
  plan.objectives = summary.plans.at(id).objectives;
  plan.settings = summary.settings;
  plan.fingerprint = summary.fingerprint;
  plan.notes.blockers = summary.blockers;
  for (const int pod : steps.cleanup) plan.cleanup.push_back(roster.pods.at(pod).name);
  for (const int node : steps.release) plan.release.push_back(roster.nodes.at(node));
  for (const int pod : steps.left_pending) plan.notes.left_pending.push_back(roster.pods.at(pod).name);
  for (const int pod : steps.left_on_fatal_nodes) {
    plan.notes.left_on_fatal_nodes.push_back(roster.pods.at(pod).name);
  }
  for (const int node : steps.under_floor) plan.notes.under_floor.push_back(roster.nodes.at(node));

  std::unordered_map<int, int> node_of;
  for (const auto& wave : steps.waves) {
    Wave& moves = plan.waves.emplace_back();
    for (const auto& step : wave) {
      const Roster::Entry& pod = roster.pods.at(step.pod);
      int& from = node_of.try_emplace(step.pod, pod.node).first->second;
      moves.push_back(
          {pod.name, from < 0 ? "" : roster.nodes.at(from), roster.nodes.at(step.to), pod.uid, pod.workload});
      from = step.to;
    }
  }
  return plan;
}

}  // namespace stowage
