#include "live/apply/surprises.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "live/apply/live_check.hpp"
#include "planner/duties.hpp"

namespace stowage {

std::vector<std::string> unapproved(const Plan& approved, std::vector<std::string> outages) {
  std::erase_if(outages, [&](const std::string& workload) {
    return !approved.notes.exposure || std::ranges::count(approved.notes.outages, workload) > 0;
  });
  return outages;
}

std::optional<std::string> further_outage(const Snapshot& snapshot, const Settings& settings,
                                          const Plan& approved, const Plan& rest) {
  const auto evicts = [](const Wave& wave) {
    return std::ranges::any_of(wave,
                               [](const Move& move) { return !move.from.empty() && !move.start_first; });
  };
  if (!approved.notes.exposure || std::ranges::none_of(rest.waves, evicts)) return std::nullopt;
  const std::vector<std::string> down =
      unapproved(approved, outages_of(snapshot, settings, rest).value_or(std::vector<std::string>()));
  if (down.empty()) return std::nullopt;
  return fmt::format("it would now take down {}, which the plan did not say", some_of(down));
}

void take_cordon_off(Snapshot& snapshot, const std::string& node) {
  const auto found = snapshot.find_node(node);
  if (!found) return;
  snapshot.nodes[*found].cordoned = false;
  std::erase_if(snapshot.nodes[*found].taints,
                [](const Taint& taint) { return taint.key == "node.kubernetes.io/unschedulable"; });
}

std::vector<Blocker> nodes_needed_by_pending_pods(const Snapshot& snapshot, const Settings& settings,
                                                  const std::set<std::string>& cordoned, const Plan& rest,
                                                  const std::set<std::string>& known_uids) {
  std::set<std::string_view> planned;
  for (const Wave& wave : rest.waves) {
    for (const Move& move : wave) planned.insert(move.pod);
  }
  std::vector<PodId> pods;
  for (PodId id = 0; id < std::ssize(snapshot.pods); ++id) {
    const Pod& pod = snapshot.pods[id];
    if (pod.pending() && !pod.node_bound && !known_uids.contains(pod.uid) && !planned.contains(pod.name))
      pods.push_back(id);
  }
  if (pods.empty() || cordoned.empty()) return {};

  Snapshot opened = snapshot;
  for (const std::string& node : cordoned) take_cordon_off(opened, node);
  // It is the scheduler that places these pods, and it knows nothing of our limits.
  const Model model(opened, {.allow = settings.allow, .schedulers = settings.schedulers});
  const Problem& problem = model.problem();
  State state(model);
  std::set<std::string> closed = cordoned;
  std::vector<Blocker> needed;
  sort_by_duty(problem, pods);
  for (const PodId pod : pods) {
    if (!problem.pod(pod).movable) continue;
    const std::span<const NodeId> nodes = problem.eligible_nodes(problem.pod(pod).kind);
    auto to = std::ranges::find_if(nodes, [&](NodeId node) {
      return !closed.contains(opened.nodes[node].name) && state.admits(pod, node);
    });
    if (to == nodes.end())
      to = std::ranges::find_if(nodes, [&](NodeId node) { return state.admits(pod, node); });
    if (to == nodes.end()) continue;
    state.put(pod, *to);
    if (closed.erase(opened.nodes[*to].name) > 0)
      needed.push_back({opened.nodes[*to].name, opened.pods[pod].name, "pending",
                        "this new pod fits on no node that is kept"});
  }
  return needed;
}

}  // namespace stowage
