#include "scheduler/recover.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "cluster/traits.hpp"
#include "models/refusal.hpp"
#include "planner/survey.hpp"
#include "scheduler/finish.hpp"
#include "scheduler/obstacles.hpp"
#include "scheduler/round_robin.hpp"

namespace stowage {
namespace {

/// The pods that need a new place.
class Casualties {
 public:
  Casualties(const Problem& problem, const Failures& failures)
      : problem_(problem), snapshot_(problem.snapshot()), down_(problem.node_count()) {
    const bool by_default = failures.nodes.empty() && failures.pods.empty();
    for (NodeId node = 0; by_default && node < problem.node_count(); ++node)
      down_[node] = problem.node(node).grade == Grade::fatal;
    for (const std::string& name : failures.nodes) {
      const auto node = snapshot_.find_node(name);
      if (!node) throw InputError({}, name, "is no node of the snapshot");
      down_[*node] = true;
    }
    add_those_of_failed_nodes(by_default);
    for (const std::string& name : failures.pods) add_named(name);
  }

  const std::set<PodId>& pods() const { return pods_; }
  const std::vector<Replacement>& unreplaced() const { return unreplaced_; }
  bool down(NodeId node) const { return down_[node]; }

 private:
  void add_those_of_failed_nodes(bool and_all_failed_pods) {
    std::set<std::string_view> bereft;
    for (const FailedPod& pod : snapshot_.failed) {
      const auto node = snapshot_.find_node(pod.node);
      if (and_all_failed_pods || (node && down_[*node])) bereft.insert(pod.workload);
    }
    for (PodId id = 0; id < problem_.pod_count(); ++id) {
      const Pod& pod = snapshot_.pods[id];
      if (pod.node.empty() || !down_[problem_.pod(id).home] || pod.node_bound) continue;
      if (!pod.terminating()) {
        pods_.insert(id);
      } else if (pod.controller == Controller::stateful_set) {
        unreplaced_.push_back(
            {.pod = pod.name,
             .from = pod.node,
             .refusal = "it is Terminating, and its StatefulSet has no replacement until it has gone"});
      } else {
        bereft.insert(pod.workload);
      }
    }
    bereft.erase("");
    for (PodId id = 0; id < problem_.pod_count(); ++id) {
      if (snapshot_.pods[id].pending() && bereft.contains(snapshot_.pods[id].workload)) pods_.insert(id);
    }
  }

  void add_named(const std::string& name) {
    const auto live = snapshot_.find_pod(name);
    if (live && !snapshot_.pods[*live].terminating()) {
      pods_.insert(*live);
      return;
    }
    const auto failed = std::ranges::find(snapshot_.failed, name, &FailedPod::name);
    if (!live && failed == snapshot_.failed.end()) {
      const bool lacks_space = traits_of(snapshot_).has_namespaces && name.find('/') == std::string::npos;
      throw InputError(
          {}, name,
          lacks_space ? "is no pod of the snapshot; write namespace/name" : "is no pod of the snapshot");
    }
    const std::string& workload = live ? snapshot_.pods[*live].workload : failed->workload;
    for (PodId id = 0; id < problem_.pod_count() && !workload.empty(); ++id) {
      if (snapshot_.pods[id].pending() && snapshot_.pods[id].workload == workload && pods_.insert(id).second)
        return;
    }
    unreplaced_.push_back({.pod = name, .refusal = "no replacement of it is Pending"});
  }

  const Problem& problem_;
  const Snapshot& snapshot_;
  std::vector<bool> down_;
  std::set<PodId> pods_;
  std::vector<Replacement> unreplaced_;
};

class Rescue {
 public:
  Rescue(Simulator& simulator, const Casualties& casualties, bool share_nodes)
      : simulator_(simulator),
        problem_(simulator.problem()),
        turn_(simulator),
        casualties_(casualties),
        share_nodes_(share_nodes),
        siblings_(pods_by_workload(problem_)) {
    for (const FailedPod& pod : problem_.snapshot().failed) {
      if (const auto node = problem_.snapshot().find_node(pod.node)) failed_on_.emplace(pod.workload, *node);
    }
  }

  void run() {
    std::vector<PodId> waiting;
    std::ranges::copy_if(casualties_.pods(), std::back_inserter(waiting),
                         [&](PodId pod) { return problem_.pod(pod).movable; });
    std::ranges::stable_sort(waiting, {}, [&](PodId pod) {
      return std::pair(-std::int64_t{problem_.snapshot().pods[pod].priority}, problem_.kind_of(pod).workload);
    });
    // One pod's coming can let in another, by affinity or spread.
    while (std::erase_if(waiting, [&](PodId pod) { return rehouse(pod); }) > 0) {
    }
  }

  Replacement result_for(PodId id) {
    const Snapshot& snapshot = problem_.snapshot();
    Replacement result{snapshot.pods[id].name, snapshot.pods[id].node};
    const NodeId node = simulator_.placement().node_of(id);
    if (!problem_.pod(id).movable) {
      result.refusal = "it is held: " + problem_.holds().describe(snapshot.pods[id], problem_.kind_of(id));
    } else if (node != problem_.pod(id).home) {
      result.to = snapshot.nodes[node].name;
      result.beside_sibling = RoundRobin(simulator_, turn_, siblings_of(id), {}).replicas_on(node) > 1;
    } else {
      result.obstacles = obstacles_to(simulator_, id, [&](NodeId other) {
        return casualties_.down(other) ? Refusal{"node-state", "the node has failed"}
                                       : Refusal{"sibling", "it holds a replica of the same workload"};
      });
    }
    return result;
  }

 private:
  std::span<const PodId> siblings_of(PodId pod) const {
    const int workload = problem_.kind_of(pod).workload;
    return workload < 0 ? std::span<const PodId>() : siblings_[workload];
  }

  /// A node on which the workload has failed already is tried last.
  bool rehouse(PodId pod) {
    const std::string_view workload = problem_.snapshot().pods[pod].workload;
    const auto first = failed_on_.lower_bound({workload, 0});
    const bool has_failed = first != failed_on_.end() && first->first == workload;
    const auto assign = [&](bool choosy) {
      RoundRobin::Terms terms{.suits = [&](NodeId node) {
        return !casualties_.down(node) &&
               !(choosy && (failed_on_.contains({workload, node}) || simulator_.released(node)));
      }};
      if (choosy || !share_nodes_) terms.most_per_node = 1;
      RoundRobin round_robin(simulator_, turn_, siblings_of(pod), terms);
      const bool assigned = round_robin.assign(pod);
      round_robin.pass_turn();
      return assigned;
    };
    return (has_failed && assign(true)) || assign(false);
  }

  Simulator& simulator_;
  const Problem& problem_;
  Turn turn_;
  const Casualties& casualties_;
  bool share_nodes_;
  std::vector<std::vector<PodId>> siblings_;
  std::set<std::pair<std::string_view, NodeId>> failed_on_;
};

}  // namespace

Recovered recover(const Snapshot& snapshot, const Settings& settings, const Failures& failures,
                  const SchedulerControl& control) {
  require_listed_pods(snapshot, "recover");
  const Model model(snapshot, within_limits_of(control.guide, settings), control.extensions);
  std::vector<std::string> warnings = warnings_about(model.problem());
  const Guidance guidance = guidance_of(model.problem(), snapshot, control.guide, warnings);
  const Casualties casualties(model.problem(), failures);
  std::set<std::string> doomed;
  for (const auto& wave : guidance.waves) {
    for (const auto [pod, to] : wave) {
      if (casualties.down(to)) doomed.insert(snapshot.nodes[to].name);
    }
  }
  for (const std::string& node : doomed)
    warnings.push_back(
        fmt::format("the chosen plan is stale: it still moves pods to {}, which has failed", node));

  Recovered result = boldly_then_carefully([&](bool careful) -> std::optional<Recovered> {
    Simulator simulator(model, guidance, careful);
    Rescue rescue(simulator, casualties, failures.share_nodes);
    rescue.run();
    auto scheduled = finish(snapshot, model, simulator, {}, control.extensions);
    if (!scheduled) return std::nullopt;
    Recovered recovered{std::move(*scheduled), casualties.unreplaced()};
    for (const PodId pod : casualties.pods()) recovered.replacements.push_back(rescue.result_for(pod));
    return recovered;
  });
  std::ranges::stable_sort(result.replacements, {}, &Replacement::pod);
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace stowage
