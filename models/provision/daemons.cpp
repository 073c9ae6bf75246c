#include "models/provision/daemons.hpp"

#include <algorithm>

#include "cluster/new_nodes.hpp"
#include "models/node_filter.hpp"

namespace stowage {

DaemonFinder::DaemonFinder(const Snapshot& snapshot)
    : snapshot_(snapshot), by_node_(existing_count(snapshot)) {
  for (const Node& node : std::span(snapshot.nodes).first(by_node_.size())) types_.emplace(node.pool, node.instance_type);
  for (PodId id = 0; id < std::ssize(snapshot.pods); ++id) {
    const Pod& pod = snapshot.pods[id];
    const auto home = pod.node_bound && !pod.terminating() ? snapshot.find_node(pod.node) : std::nullopt;
    if (!home) continue;
    by_node_[*home].push_back(id);
    if (pod.workload.find("/DaemonSet/") == std::string::npos) continue;
    const Node& node = snapshot.nodes[*home];
    Seen& seen = daemon_sets_.try_emplace(pod.workload, id).first->second;
    seen.pools.insert(node.pool);
    seen.types.emplace(node.pool, node.instance_type);
    seen.zones.emplace(node.pool, node.zone);
  }
}

// The controller overwrites a pod's node affinity with its node's name, so only the node selector is known.
// Where the DaemonSet runs today tells of the rest, and for a type that the pool has never had we assume
// the worst.
std::vector<PodId> DaemonFinder::for_absent(const Node& node) const {
  const NodeId at = snapshot_.find_node(node.like).value();
  const Node& like = snapshot_.nodes[at];
  std::vector<PodId> pods = by_node_[at];
  for (const auto& [name, seen] : daemon_sets_) {
    const Constraints& asks = snapshot_.pods[seen.example].constraints;
    const bool is_untried = seen.pools.contains(node.pool) && !types_.contains({node.pool, node.instance_type});
    const bool is_drawn = !asks.node_selector.matches(like.labels) || is_untried ||
                          seen.types.contains({node.pool, node.instance_type}) ||
                          (node.zone != like.zone && seen.zones.contains({node.pool, node.zone}));
    const auto is_its_pod = [&](PodId pod) { return snapshot_.pods[pod].workload == name; };
    if (is_drawn && asks.node_selector.matches(node.labels) &&
        repelling_taint(asks.tolerations, node) == nullptr && std::ranges::none_of(by_node_[at], is_its_pod))
      pods.push_back(seen.example);
  }
  return pods;
}

}  // namespace stowage
