#include "planner/waves/rematch.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "cluster/platform.hpp"

namespace stowage {
namespace {

/// Gives each pod a place whose key equals that of its home, where there is one. Leaves the rest in both
/// lists.
template <typename Key>
void match_by(const Problem& problem, Layout& layout, std::vector<PodId>& pods, std::vector<NodeId>& places,
              Key key) {
  const auto key_of_pod = [&](PodId pod) {
    return problem.pod(pod).home == no_node ? -2 : key(problem.pod(pod).home);
  };
  std::ranges::stable_sort(pods, {}, key_of_pod);
  std::ranges::stable_sort(places, {}, key);
  auto place = places.begin();
  for (PodId& pod : pods) {
    while (place != places.end() && key(*place) < key_of_pod(pod)) ++place;
    if (place == places.end() || key(*place) != key_of_pod(pod)) continue;
    layout.node_of[std::exchange(pod, no_pod)] = std::exchange(*place++, no_node);
  }
  std::erase(pods, no_pod);
  std::erase(places, no_node);
}

std::vector<int> numbered_architectures(const Snapshot& snapshot) {
  std::map<std::string_view, int> numbers;
  std::vector<int> by_node;
  by_node.reserve(snapshot.nodes.size());
  for (const Node& node : snapshot.nodes)
    by_node.push_back(
        numbers.try_emplace(architecture_of(node), static_cast<int>(numbers.size())).first->second);
  return by_node;
}

}  // namespace

void rematch(const Problem& problem, Layout& layout) {
  std::vector<std::vector<PodId>> travellers(problem.class_count());
  for (const PodId pod : problem.movable()) {
    const PodFacts& facts = problem.pod(pod);
    const NodeId place = layout.node_of[pod];
    // A ghost's coming and going would change what the node holds.
    if (facts.ghost == no_pod && place != no_node && place != facts.home)
      travellers[facts.kind].push_back(pod);
  }
  std::vector<int> architectures;
  std::vector<NodeId> places;
  for (std::vector<PodId>& pods : travellers) {
    if (pods.size() < 2) continue;
    const bool keeps_architectures = problem.kind_of(pods.front()).needs.architectures.size() > 1;
    places.clear();
    for (const PodId pod : pods) places.push_back(layout.node_of[pod]);
    match_by(problem, layout, pods, places, [](NodeId node) { return node; });
    // Two pods that traded architectures could leave one with no Ready pod half-way, and so with no proof
    // that they run there.
    if (keeps_architectures) {
      if (architectures.empty()) architectures = numbered_architectures(problem.snapshot());
      match_by(problem, layout, pods, places, [&](NodeId node) {
        return architectures[node] * (problem.node_count() + 1) + problem.node(node).zone + 1;
      });
      match_by(problem, layout, pods, places, [&](NodeId node) { return architectures[node]; });
    }
    match_by(problem, layout, pods, places, [&](NodeId node) { return problem.node(node).zone; });
    for (std::size_t i = 0; i < pods.size(); ++i) layout.node_of[pods[i]] = places[i];
  }
}

}  // namespace stowage
