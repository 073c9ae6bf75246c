#include "service/loop/sightings.hpp"

#include <algorithm>
#include <set>

#include "models/node_health.hpp"

namespace stowage::service {

Condition::Condition(const Snapshot& snapshot, const Settings& settings) {
  std::set<std::string_view> used;
  for (const Pod& pod : snapshot.pods) {
    if (!pod.node_bound) used.insert(pod.node);
  }
  const std::vector<NodeHealth> all = assess_nodes(snapshot, settings);
  std::vector<NodeHealth> in_service;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Node& node = snapshot.nodes[at];
    is_fatal.push_back(all[at].grade == Grade::fatal);
    if (node.cordoned || node.being_removed || (!node.ready && !used.contains(node.name))) continue;
    in_service.push_back(all[at]);
    if (all[at].grade != Grade::healthy) sick_nodes.push_back(node.name);
  }
  grade = grade_cluster(snapshot, settings.health, in_service);
  is_mostly_fatal =
      2 * std::ranges::count(in_service, Grade::fatal, &NodeHealth::grade) > std::ssize(in_service);
}

void Sightings::record(const Snapshot& snapshot, Grade grade, Time now) {
  const bool is_first = nodes.empty();
  replicas.record(snapshot, now);
  std::erase_if(nodes, [&](const auto& each) { return !snapshot.find_node(each.first); });
  for (const Node& node : snapshot.nodes) nodes.try_emplace(node.name, is_first ? Time() : now);
  std::map<std::string, Time> waiting;
  for (const Pod& pod : snapshot.pods) {
    if (pod.pending() && !pod.node_bound) waiting.emplace(*pending.try_emplace(pod.name, now).first);
  }
  pending = std::move(waiting);
  if (!worse_since) worse_since = now;
  if (is_first || grade <= usual_grade || now - *worse_since >= std::chrono::days(1)) accept(grade);
}

}  // namespace stowage::service
