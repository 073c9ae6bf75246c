#include "sizing/node_room.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "cluster/traits.hpp"
#include "models/node_filter.hpp"

namespace stowage {
namespace {

bool takes(const Node& node, const Pod& pod) {
  return node.ready && !node.cordoned && !node.being_removed && wants(pod.constraints, node) &&
         repelling_taint(pod.constraints.tolerations, node) == nullptr;
}

}  // namespace

NodeRoom::NodeRoom(const Snapshot& snapshot, const Limits& limits)
    : snapshot_(snapshot), free_(snapshot.nodes.size()) {
  for (const char* resource : sized_resources) {
    const double share = request_share(snapshot, limits, kind_of(resource));
    for (std::size_t at = 0; at < free_.size(); ++at) {
      const Node& node = snapshot.nodes[at];
      free_[at][resource] =
          static_cast<Amount>(share * static_cast<double>(amount_of(node.allocatable, resource)));
    }
    for (const Pod& pod : snapshot.pods) {
      if (const auto node = snapshot.find_node(pod.node))
        free_[*node][resource] -= amount_of(pod.requests, resource);
    }
  }
}

std::string NodeRoom::lack_for(const WorkloadAdvice& workload) const {
  const Resources today = requests_of(workload.today);
  const Resources needed = requests_of(workload.advised());
  if (std::ranges::all_of(needed,
                          [&](const auto& each) { return each.second <= amount_of(today, each.first); }))
    return "";
  const Pod& pod = snapshot_.pods[workload.pods.front()];
  std::map<int, Amount> own;
  for (const int each : workload.pods) {
    if (const auto node = snapshot_.find_node(snapshot_.pods[each].node)) ++own[*node];
  }
  const bool one_a_node =
      pod.node_bound || !pod.constraints.anti_affinity.empty() || !pod.constraints.host_ports.empty();
  const Amount replicas = std::ssize(workload.pods);
  Amount places = pod.node_bound ? replicas - std::ssize(own) : 0;
  for (int at = 0; at < std::ssize(free_) && places < replicas; ++at) {
    const Amount there = own.contains(at) ? own.at(at) : 0;
    if (snapshot_.nodes[at].is_virtual) {
      places += there;
    } else if (pod.node_bound ? there > 0 : takes(snapshot_.nodes[at], pod)) {
      Amount fit = one_a_node ? 1 : replicas;
      for (const auto& [resource, amount] : needed) {
        const Amount room =
            std::max<Amount>(0, amount_of(free_[at], resource)) + there * amount_of(today, resource);
        if (amount > 0) fit = std::min(fit, room / amount);
      }
      places += fit;
    }
  }
  return places >= replicas
             ? ""
             : fmt::format("the nodes that it may run on have room for {} of its {} at that size", places,
                           replicas);
}

void NodeRoom::take(const WorkloadAdvice& workload) {
  const Resources today = requests_of(workload.today);
  for (const auto& [resource, amount] : requests_of(workload.advised())) {
    for (const int pod : workload.pods) {
      if (const auto node = snapshot_.find_node(snapshot_.pods[pod].node))
        free_[*node][resource] -= std::max<Amount>(0, amount - amount_of(today, resource));
    }
  }
}

}  // namespace stowage
