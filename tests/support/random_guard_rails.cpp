#include <array>
#include <map>

#include "planner/random.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

void make_deployments(Snapshot& snapshot, Random& random) {
  snapshot.quota_room = {{"shop/all pods", random.below(4)}};
  for (Budget& budget : snapshot.budgets) budget.yields = random.one_in(2);
  std::map<std::string, int> traits;
  for (Pod& pod : snapshot.pods) {
    const int trait = traits.try_emplace(pod.workload, random.below(12)).first->second;
    if (pod.controller != Controller::replica_set || trait == 0) continue;
    pod.may_start_first = true;
    pod.labels["pod-template-hash"] = "5d9";
    if (trait < 4) pod.quota_use = {{"shop/all pods", 1}};
    if (trait % 5 == 1) pod.volumes.push_back({"cache", PodVolume::Kind::empty_dir});
    if (trait == 6) pod.volumes.push_back({"logs", PodVolume::Kind::host_path});
    pod.local_storage |= !pod.volumes.empty();
    // As matchLabelKeys does.
    for (SpreadConstraint& spread : pod.constraints.spread) {
      if (trait % 2 == 0 && spread.selector)
        spread.selector->requirements.push_back({"pod-template-hash", Requirement::Operator::in, {"5d9"}});
    }
  }
}

PodScope any_scope(Random& random) {
  PodScope scope;
  if (random.one_in(2)) scope.pools = {"odd"};
  if (random.one_in(3)) scope.selector = Selector::equal_to({{"tier", "front"}});
  if (random.one_in(4)) scope.volumes = {"cache"};
  if (scope == PodScope{}) scope.namespaces = {"lab"};
  return scope;
}

}  // namespace

Scenario guarded_cluster(std::uint64_t seed) {
  Scenario scenario = random_cluster(seed);
  Random random(Random::stream(seed, 2));
  make_deployments(scenario.snapshot, random);
  for (Node& node : scenario.snapshot.nodes) node.pool = random.one_in(3) ? "odd" : "usual";
  Settings& settings = scenario.settings;
  settings.allow.start_first = !random.one_in(5);
  if (!random.one_in(4)) settings.allow.holds.erase(Hold::sole_replica);
  if (random.one_in(2)) settings.allow.holds.insert(Hold::empty_dir);
  if (random.one_in(4)) settings.hold.push_back(any_scope(random));
  if (random.one_in(2)) {
    const Hold hold = random.pick(std::array{Hold::sole_replica, Hold::empty_dir, Hold::local_storage});
    settings.lift.push_back({any_scope(random), {hold}, random.one_in(2)});
  }
  if (random.one_in(3)) {
    settings.least_nodes.push_back(
        {random.pick(std::array{"", "*", "usual"}), random.pick(std::array{"", "*"}), 1 + random.below(3)});
  }
  settings.waves = {random.one_in(2) ? 1 + random.below(4) : 0, random.one_in(3) ? 1 + random.below(2) : 0};
  return scenario;
}

}  // namespace stowage::testing
