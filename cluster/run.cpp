#include "cluster/run.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace stowage {
namespace {

std::vector<std::string> kept_nodes(const Roster& roster, const PlanSteps& steps) {
  std::vector<std::string> kept = roster.nodes;
  for (const int node : steps.release) kept.at(node).clear();
  std::erase(kept, "");
  return kept;
}

/// `moved` has the node on which each moved pod ends.
std::vector<ReplicaCount> replica_counts(const Roster& roster, const std::unordered_map<int, int>& moved) {
  std::map<std::pair<std::string_view, int>, int> counts;
  for (const auto& [id, end] : moved) {
    const Roster::Entry& pod = roster.pods[id];
    if (pod.node < 0 || pod.workload.empty()) continue;
    counts.try_emplace({pod.workload, pod.node});
    counts.try_emplace({pod.workload, end});
  }
  for (int id = 0; id < std::ssize(roster.pods) && !counts.empty(); ++id) {
    const Roster::Entry& pod = roster.pods[id];
    const auto end = moved.find(id);
    const auto count = counts.find({pod.workload, end == moved.end() ? pod.node : end->second});
    if (count != counts.end() && !pod.terminating) ++count->second;
  }
  std::vector<ReplicaCount> result;
  result.reserve(counts.size());
  for (const auto& [key, count] : counts)
    result.push_back({std::string(key.first), roster.nodes[key.second], count});
  return result;
}

}  // namespace

Plan named_plan(const RunSummary& summary, const Roster& roster, int id, const PlanSteps& steps) {
  Plan plan;
  plan.objectives = summary.plans.at(id).objectives;
  plan.settings = summary.settings;
  plan.fingerprint = summary.fingerprint;
  plan.notes.blockers = summary.blockers;
  plan.notes.exposure = summary.plans.at(id).exposure;
  plan.notes.excused = summary.excused;
  for (const int each : steps.outages) {
    const Roster::Entry& pod = roster.pods.at(each);
    plan.notes.outages.push_back(pod.family.empty() ? pod.workload : pod.family);
  }
  std::ranges::sort(plan.notes.outages);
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
      moves.push_back({pod.name, from < 0 ? "" : roster.nodes.at(from), roster.nodes.at(step.to), pod.uid,
                       pod.workload, step.start_first});
      from = step.to;
    }
  }
  plan.kept = kept_nodes(roster, steps);
  plan.replicas = replica_counts(roster, node_of);
  return plan;
}

}  // namespace stowage
