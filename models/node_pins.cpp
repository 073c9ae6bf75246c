#include "models/node_pins.hpp"

#include "base/phrases.hpp"
#include "cluster/new_nodes.hpp"
#include "models/holds.hpp"

namespace stowage {

std::vector<std::vector<Refusal>> pins_of(const Snapshot& snapshot) {
  std::vector<std::vector<Refusal>> pins;
  for (const Node& node : snapshot.nodes) {
    std::vector<Refusal>& own = pins.emplace_back();
    if (node.control_plane) own.push_back({"control-plane"});
    if (node.is_virtual) own.push_back({"virtual-node"});
    if (node.scale_down_disabled || node.do_not_disrupt)
      own.push_back({.rule = "opted-out", .remedy = "remove the node's mark against scale-down"});
    if (!node.local_volumes.empty())
      own.push_back({.rule = "local-volume",
                     .reason = "it holds the data of " + some_of(node.local_volumes),
                     .remedy = "move the data, and delete the volume"});
  }
  const auto existing = static_cast<std::size_t>(existing_count(snapshot));
  for (const Pod& pod : snapshot.pods) {
    if (!pod.node_bound || pod.terminating() || !is_opted_out(pod, snapshot.time)) continue;
    const Refusal pin{.rule = "opted-out", .pod = pod.name, .remedy = "remove the mark against disruption"};
    if (const auto node = snapshot.find_node(pod.node)) pins[*node].push_back(pin);
    // One that is Pending will start on the node that it names, and a plan may see to that.
    for (std::size_t at = 0; at < existing && pod.pending() && pod.constraints.node_affinity; ++at) {
      if (pod.constraints.node_affinity->matches(snapshot.nodes[at].name, snapshot.nodes[at].labels))
        pins[at].push_back(pin);
    }
  }
  return pins;
}

std::map<std::string_view, std::vector<PodId>> pool_servers_of(const Snapshot& snapshot) {
  std::map<std::string_view, std::vector<PodId>> servers;
  for (PodId id = 0; id < std::ssize(snapshot.pods); ++id) {
    const Pod& pod = snapshot.pods[id];
    if (pod.serves_pool && !pod.node.empty() && !pod.terminating()) servers[pod.workload].push_back(id);
  }
  return servers;
}

}  // namespace stowage
