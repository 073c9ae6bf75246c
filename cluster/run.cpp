#include "cluster/run.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/sorted_set.hpp"

namespace stowage {
namespace {

std::vector<std::string> kept_nodes(const Roster& roster, const PlanSteps& steps) {
  std::vector<std::string> kept = roster.nodes;
  std::fill(kept.end() - std::ssize(roster.new_nodes), kept.end(), "");
  for (const auto& added : steps.provision) kept.at(added.node) = roster.nodes.at(added.node);
  for (const int node : steps.release) kept.at(node).clear();
  std::erase(kept, "");
  return kept;
}

/// `ends` has the node on which each pod ends, and `moved` the pods that take a step.
std::vector<ReplicaCount> replica_counts(const Roster& roster, const std::vector<int>& ends,
                                         const std::vector<bool>& moved) {
  struct Nodes {
    std::vector<int> touched;  ///< By a running pod that leaves or arrives.
    std::vector<int> ends;     ///< One for each replica.
  };
  std::unordered_map<std::string_view, Nodes> by_workload;
  for (std::size_t id = 0; id < ends.size(); ++id) {
    const Roster::Entry& pod = roster.pods[id];
    if (pod.workload.empty()) continue;
    Nodes& nodes = by_workload[pod.workload];
    if (moved[id] && pod.node >= 0) nodes.touched.insert(nodes.touched.end(), {pod.node, ends[id]});
    if (!pod.terminating) nodes.ends.push_back(ends[id]);
  }
  std::vector<std::string_view> workloads;
  for (const auto& [workload, nodes] : by_workload) {
    if (!nodes.touched.empty()) workloads.push_back(workload);
  }
  std::ranges::sort(workloads);
  std::vector<ReplicaCount> result;
  for (const std::string_view workload : workloads) {
    Nodes& nodes = by_workload[workload];
    make_sorted_set(nodes.touched);
    std::ranges::sort(nodes.ends);
    for (const int node : nodes.touched) {
      const auto count = static_cast<int>(std::ranges::equal_range(nodes.ends, node).size());
      result.push_back({std::string(workload), roster.nodes[node], count});
    }
  }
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
  plan.notes.purchase = summary.plans.at(id).purchase;
  for (const auto& [node, wave] : steps.provision) {
    const std::size_t position = node - (roster.nodes.size() - roster.new_nodes.size());
    plan.provision.emplace_back(roster.new_nodes.at(position)).wave = wave;
  }
  for (const int pod : steps.cleanup) plan.cleanup.push_back(roster.pods.at(pod).name);
  for (const int node : steps.release) plan.release.push_back(roster.nodes.at(node));
  for (const int pod : steps.left_pending) plan.notes.left_pending.push_back(roster.pods.at(pod).name);
  for (const int pod : steps.left_on_fatal_nodes) {
    plan.notes.left_on_fatal_nodes.push_back(roster.pods.at(pod).name);
  }
  for (const int node : steps.under_floor) plan.notes.under_floor.push_back(roster.nodes.at(node));

  std::vector<int> node_of(roster.pods.size());
  std::ranges::transform(roster.pods, node_of.begin(), &Roster::Entry::node);
  std::vector<bool> moved(roster.pods.size());
  for (const auto& wave : steps.waves) {
    Wave& moves = plan.waves.emplace_back();
    moves.reserve(wave.size());
    for (const auto& step : wave) {
      const Roster::Entry& pod = roster.pods.at(step.pod);
      moved[step.pod] = true;
      int& from = node_of[step.pod];
      moves.push_back({pod.name, from < 0 ? "" : roster.nodes.at(from), roster.nodes.at(step.to), pod.uid,
                       pod.workload, step.start_first});
      from = step.to;
    }
  }
  plan.kept = kept_nodes(roster, steps);
  plan.replicas = replica_counts(roster, node_of, moved);
  return plan;
}

}  // namespace stowage
