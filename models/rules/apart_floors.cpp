#include "models/rules/apart_floors.hpp"

#include <algorithm>
#include <set>

#include "models/counters/relations.hpp"
#include "models/counters/spreads.hpp"

namespace stowage {
namespace {

constexpr std::size_t most_classes_apart = 12;
constexpr int most_domains_apart = 8;

/// The running pods of a class that repels itself.
struct Loners {
  ClassId kind = 0;
  const Topology* topology = nullptr;
  std::vector<NodeId> homes;
};

/// Pods that share a node in the snapshot may stay so, and a node outside the topology may take them all.
SupplyFloor floor_of(const Problem& problem, const Loners& loners) {
  SupplyFloor floor{static_cast<double>(loners.homes.size()), std::vector<double>(problem.node_count())};
  for (const NodeId node : loners.homes) ++floor.supply[node];
  for (const NodeId node : problem.candidate_nodes(loners.kind))
    floor.supply[node] =
        loners.topology->domain_of[node] < 0 ? floor.required : std::max(floor.supply[node], 1.0);
  return floor;
}

/// With n pods in d domains and a skew of at most s, each domain has at least (n - (d - 1) · s) / d. Our own
/// plans end within the skew, though a legal one need not.
void add_domain_floors(const Spreads& spreads, const Loners& loners, const SupplyFloor& whole, int existing,
                       std::vector<SupplyFloor>& floors) {
  for (const Spreads::Role& role : spreads.roles(loners.kind)) {
    const Spreads::Spread& spread = spreads.spread(role.spread);
    if (!role.owner || !role.member || spread.pods != std::ssize(loners.homes)) continue;
    bool all_count = true;
    for (NodeId node = 0; node < std::ssize(whole.supply); ++node)
      all_count &= whole.supply[node] == 0 || spread.nodes->contains(node);
    std::set<int> domains;
    for (const NodeId node : spread.nodes->members()) {
      if (node < existing) domains.insert(spread.topology->domain_of[node]);
    }
    const auto count = static_cast<int>(domains.size());
    const int beyond_skew = spread.pods - (count - 1) * std::max(spread.max_skew, spreads.skew(role.spread));
    if (!all_count || count > most_domains_apart || beyond_skew <= 0) continue;
    const int least = (beyond_skew + count - 1) / count;
    for (const int domain : domains) {
      SupplyFloor& floor = floors.emplace_back(least, whole.supply, 0, false);
      for (NodeId node = 0; node < std::ssize(whole.supply); ++node) {
        if (spread.topology->domain_of[node] != domain) floor.supply[node] = 0;
      }
    }
  }
}

}  // namespace

std::vector<SupplyFloor> floors_for_spread_over_hosts(const Placement& start) {
  const Problem& problem = start.problem();
  std::vector<SupplyFloor> floors;
  if (!problem.has_new_nodes()) return floors;
  Spreads spreads(problem, true);
  for_each_placed(start, [&](PodId pod, NodeId node) { spreads.count(problem.pod(pod).kind, node, 1); });
  for (int id = 0; id < spreads.size(); ++id) {
    const Spreads::Spread& spread = spreads.spread(id);
    if (spread.topology->domains < problem.node_count()) continue;
    SupplyFloor& floor = floors.emplace_back(0, std::vector<double>(problem.node_count()), 0, false);
    for (const NodeId node : spread.nodes->members()) {
      const int today = spreads.count_in(id, spread.topology->domain_of[node]);
      floor.required += today;
      floor.supply[node] = std::max({today, spread.max_skew, spreads.skew(id)});
    }
  }
  std::ranges::stable_sort(floors, std::greater{}, &SupplyFloor::required);
  floors.resize(std::min(floors.size(), most_classes_apart));
  return floors;
}

std::vector<SupplyFloor> floors_for_pods_apart(const Placement& start) {
  const Problem& problem = start.problem();
  const Relations relations(problem, Relations::Kind::required_anti_affinity);
  std::vector<Loners> classes(problem.class_count());
  for (const PodId pod : problem.movable()) {
    const PodFacts& facts = problem.pod(pod);
    for (const Relations::Role& role : relations.roles(facts.kind)) {
      if (!role.owner || !role.member || !facts.needs_node || facts.home == no_node) continue;
      classes[facts.kind].kind = facts.kind;
      classes[facts.kind].topology = relations.relation(role.relation).topology.get();
      classes[facts.kind].homes.push_back(facts.home);
      break;
    }
  }
  std::erase_if(classes, [](const Loners& each) { return each.homes.size() < 2; });
  if (classes.empty()) return {};
  std::ranges::stable_sort(classes, std::greater{}, [](const Loners& each) { return each.homes.size(); });
  classes.resize(std::min(classes.size(), most_classes_apart));

  Spreads spreads(problem, true);
  for_each_placed(start, [&](PodId pod, NodeId node) { spreads.count(problem.pod(pod).kind, node, 1); });
  std::vector<SupplyFloor> floors;
  for (const Loners& loners : classes) {
    const SupplyFloor whole = floor_of(problem, loners);
    add_domain_floors(spreads, loners, whole, problem.existing_count(), floors);
    floors.push_back(whole);
  }
  return floors;
}

}  // namespace stowage
