#include "live/apply/passing_blockers.hpp"

#include <algorithm>
#include <map>

#include "cluster/family.hpp"
#include "cluster/hold.hpp"

namespace stowage {
namespace {

bool ends_by_itself(const Pod& pod) { return pod.controller == Controller::job || pod.runs_once; }

/// Those with a pod that is starting, stopping or going to end, or with several ReplicaSets.
std::set<std::string> changing_families(const Snapshot& snapshot) {
  std::set<std::string> changing;
  std::map<std::string, std::string_view> workloads;
  for (const Pod& pod : snapshot.pods) {
    if (pod.node_bound) continue;
    const std::string family = family_of(pod);
    const bool rolls_out = workloads.try_emplace(family, pod.workload).first->second != pod.workload;
    if (rolls_out || !pod.ready || pod.terminating() || pod.short_of_members || ends_by_itself(pod))
      changing.insert(family);
  }
  return changing;
}

bool may_pass(const Snapshot& snapshot, const Blocker& blocker, const std::set<std::string>& changing) {
  if (blocker.reason == failed_move_reason) return false;
  const auto found = snapshot.find_pod(blocker.pod);
  const auto* const name = std::ranges::find(hold_names, blocker.reason);
  if (name == hold_names.end() || !found) {
    const auto at = snapshot.find_node(blocker.node);
    if (!at) return false;
    const Node& node = snapshot.nodes[*at];
    const bool stays = node.control_plane || node.scale_down_disabled || node.do_not_disrupt ||
                       node.is_virtual || !node.local_volumes.empty();
    // Otherwise it lacks room or moves, which any change may give.
    return !stays && !changing.empty();
  }
  const Pod& pod = snapshot.pods[*found];
  if (ends_by_itself(pod)) return true;
  switch (static_cast<Hold>(name - hold_names.begin())) {
    case Hold::opted_out:
      return !pod.opted_out && pod.opted_out_until;
    case Hold::terminating:
    case Hold::budget:
    case Hold::sole_replica:
    case Hold::critical:
    case Hold::degraded:
      return changing.contains(family_of(pod));
    default:
      return false;
  }
}

}  // namespace

std::set<std::string> nodes_worth_waiting_for(const Snapshot& snapshot,
                                              const std::vector<Blocker>& blockers) {
  const std::set<std::string> changing = changing_families(snapshot);
  std::set<std::string> nodes;
  for (const Blocker& blocker : blockers) nodes.insert(blocker.node);
  for (const Blocker& blocker : blockers) {
    if (!may_pass(snapshot, blocker, changing)) nodes.erase(blocker.node);
  }
  return nodes;
}

}  // namespace stowage
