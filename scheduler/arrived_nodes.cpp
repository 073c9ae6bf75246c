#include "scheduler/arrived_nodes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cluster/capacity_type.hpp"

namespace stowage {
namespace {

using ReplicasByWorkload = std::map<std::string_view, int>;

/// `like` may have been released since.
bool is_as_ordered(const Snapshot& snapshot, const Provision& order, const Node& node) {
  const auto at = snapshot.find_node(order.like);
  const Node& like = at ? snapshot.nodes[*at] : node;
  return node.instance_type == order.instance_type && node.pool == like.pool &&
         node.zone == (order.zone.empty() ? like.zone : order.zone) &&
         (capacity_type_of(node.labels) == CapacityType::spot) == order.spot;
}

int replicas_in_common(const ReplicasByWorkload& planned, const ReplicasByWorkload& running) {
  int total = 0;
  for (const auto& [workload, count] : planned) {
    if (const auto found = running.find(workload); found != running.end())
      total += std::min(count, found->second);
  }
  return total;
}

std::vector<const Node*> nodes_unknown_to(const Plan& plan, const Snapshot& snapshot) {
  std::set<std::string_view> known(plan.kept.begin(), plan.kept.end());
  known.insert(plan.release.begin(), plan.release.end());
  std::vector<const Node*> unknown;
  for (const Node& node : snapshot.nodes) {
    if (!plan.kept.empty() && !known.contains(node.name)) unknown.push_back(&node);
  }
  return unknown;
}

/// By the name in the plan. Of equal matches the earliest wave comes first, as its nodes do.
std::map<std::string, std::string> real_names_of(const Snapshot& snapshot, const Plan& plan) {
  std::map<std::string_view, ReplicasByWorkload> planned;
  std::map<std::string_view, ReplicasByWorkload> running;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave) ++planned[move.to][move.workload];
  }
  const std::vector<const Node*> unknown = nodes_unknown_to(plan, snapshot);
  for (const Node* node : unknown) running[node->name];
  for (const Pod& pod : snapshot.pods) {
    const auto on = running.find(pod.node);
    if (on != running.end() && !pod.terminating()) ++on->second[pod.workload];
  }
  struct Match {
    int in_common = 0;
    const Provision* order = nullptr;
    const Node* node = nullptr;
  };
  std::vector<Match> matches;
  for (const Provision& order : plan.provision) {
    if (snapshot.find_node(order.node)) continue;
    for (const Node* node : unknown) {
      if (is_as_ordered(snapshot, order, *node))
        matches.push_back({replicas_in_common(planned[order.node], running[node->name]), &order, node});
    }
  }
  std::ranges::stable_sort(matches, {},
                           [](const Match& each) { return std::pair(-each.in_common, each.order->wave); });
  std::map<std::string, std::string> names;
  std::set<const Node*> taken;
  for (const Match& match : matches) {
    if (!names.contains(match.order->node) && taken.insert(match.node).second)
      names.emplace(match.order->node, match.node->name);
  }
  return names;
}

}  // namespace

Plan with_arrived_nodes(const Snapshot& snapshot, Plan plan) {
  const std::map<std::string, std::string> names = real_names_of(snapshot, plan);
  const auto rename = [&](std::string& node) {
    if (const auto found = names.find(node); found != names.end()) node = found->second;
  };
  for (Wave& wave : plan.waves) {
    for (Move& move : wave) {
      rename(move.from);
      rename(move.to);
    }
  }
  std::ranges::for_each(plan.kept, rename);
  std::ranges::for_each(plan.release, rename);
  std::ranges::for_each(plan.replicas, rename, &ReplicaCount::node);
  std::erase_if(plan.provision, [&](const Provision& order) {
    return names.contains(order.node) || snapshot.find_node(order.node);
  });
  return plan;
}

}  // namespace stowage
