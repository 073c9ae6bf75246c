#include "service/loop/sightings.hpp"

#include <algorithm>
#include <set>

#include "models/node_health.hpp"

namespace stowage::service {
namespace {

std::int64_t day_of(Time time) { return static_cast<std::int64_t>(time / std::chrono::days(1)); }

}  // namespace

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
    if (all[at].grade == Grade::fatal) fatal_nodes.push_back(node.name);
  }
  grade = grade_cluster(snapshot, settings.health, in_service);
  is_mostly_fatal = 2 * fatal_nodes.size() > in_service.size();
}

double Sightings::usual_price(Time now) const {
  double highest = 0;
  for (const auto& [day, price] : prices) highest = day < day_of(now) ? std::max(highest, price) : highest;
  return highest;
}

void Sightings::accept(double price, Time now) {
  double& yesterday = prices[day_of(now) - 1];
  yesterday = std::max(yesterday, price);
}

void Sightings::record(const Snapshot& snapshot, const Condition& condition, double price, Time now) {
  const Grade grade = condition.grade;
  const bool is_first = nodes.empty();
  replicas.record(snapshot, now);
  std::erase_if(nodes, [&](const auto& each) { return !snapshot.find_node(each.first); });
  for (const Node& node : snapshot.nodes) nodes.try_emplace(node.name, is_first ? Time() : now);
  std::map<std::string, Time> waiting;
  for (const Pod& pod : snapshot.pods) {
    if (pod.pending() && !pod.node_bound) waiting.emplace(*pending.try_emplace(pod.name, now).first);
  }
  pending = std::move(waiting);
  std::erase_if(
      sick, [&](const auto& each) { return !std::ranges::binary_search(condition.sick_nodes, each.first); });
  for (const std::string& node : condition.sick_nodes) sick.try_emplace(node, is_first ? Time() : now);
  std::erase_if(prices, [&](const auto& each) { return each.first < day_of(now) - 7; });
  if (usual_price(now) == 0) accept(price, now);
  prices[day_of(now)] = std::max(prices[day_of(now)], price);
  if (!worse_since) worse_since = now;
  if (is_first || grade <= usual_grade || now - *worse_since >= std::chrono::days(1)) accept(grade);
}

}  // namespace stowage::service
