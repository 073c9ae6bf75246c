#include "scheduler/obstacles.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// Leaves out what differs from node to node: amounts, skews and the pods in the way.
Refusal in_general(Refusal refusal) {
  if (refusal.rule == "capacity")
    refusal.reason.resize(std::min(refusal.reason.size(), refusal.reason.find(": ")));
  if (const std::string_view general = rule_type(refusal.rule).general_reason; !general.empty())
    refusal.reason = general;
  return refusal;
}

}  // namespace

std::string describe(const std::vector<Obstacle>& obstacles) {
  std::vector<std::string> parts;
  parts.reserve(obstacles.size());
  for (const Obstacle& each : obstacles)
    parts.push_back(fmt::format("{}: {}", counted(each.nodes, "node"), each.reason));
  return parts.empty() ? "there is no node" : fmt::to_string(fmt::join(parts, "; "));
}

std::vector<Obstacle> obstacles_to(Simulator& simulator, PodId pod,
                                   const std::function<Refusal(NodeId)>& otherwise) {
  return count_obstacles(simulator.problem().node_count(), [&](NodeId node) {
    std::optional<Refusal> found = simulator.refusal(pod, node);
    return found ? std::move(*found) : otherwise(node);
  });
}

std::vector<Obstacle> count_obstacles(int nodes, const std::function<Refusal(NodeId)>& refusal_of) {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (NodeId node = 0; node < nodes; ++node) {
    Refusal refusal = in_general(refusal_of(node));
    ++counts[{std::move(refusal.rule), std::move(refusal.reason)}];
  }
  std::vector<Obstacle> obstacles;
  obstacles.reserve(counts.size());
  for (const auto& [key, count] : counts) obstacles.push_back({key.first, key.second, count});
  std::ranges::stable_sort(obstacles, std::greater(), &Obstacle::nodes);
  return obstacles;
}

}  // namespace stowage
