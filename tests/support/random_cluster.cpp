#include "tests/support/random_cluster.hpp"

#include <array>
#include <cstdlib>

#include "planner/random.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/oracle.hpp"

namespace stowage::testing {
namespace {

std::string numbered(const char* prefix, int number) { return prefix + std::to_string(number); }

class Generator {
 public:
  explicit Generator(std::uint64_t seed)
      : random_(Random::stream(seed, 0)), hazards_(Random::stream(seed, 2)), large_(seed % 8 == 7) {}

  Scenario make() {
    nodes_ = large_ ? 52 + random_.below(18) : 3 + random_.below(10);
    workloads_ = large_ ? 16 : 2 + random_.below(nodes_);
    rarity_ = random_.pick(std::array{1, 1, 2, 4});
    choose_settings();
    for (int node = 0; node < nodes_; ++node) add_node(numbered("n", node));
    if (random_.one_in(2)) add_daemons();
    for (int workload = 0; workload < workloads_; ++workload) add_workload(numbered("w", workload));
    Scenario scenario{sketch_.snapshot(), sketch_.settings};
    place_pods(scenario);
    if (hazards_.one_in(3)) add_hazards(scenario);
    return scenario;
  }

 private:
  /// Some clusters are thick with features, and in others most pods are free to move.
  bool rare(int one_in) { return random_.one_in(one_in * rarity_); }
  std::string any_workload() { return numbered("w", random_.below(workloads_)); }
  std::string any_zone() { return numbered("z", random_.below(3)); }
  std::string any_key() { return random_.pick(std::array{host_key, host_key, zone_key, zone_key, "rack"}); }

  std::vector<Amount> curve(int most_tenths) {
    std::vector<Amount> amounts(sketch_.rest.forecast.periods);
    for (Amount& amount : amounts) amount = 100 * random_.below(most_tenths + 1);
    return amounts;
  }

  void choose_settings() {
    Settings& settings = sketch_.settings;
    if (random_.one_in(3)) settings.allow.holds.clear();
    if (random_.one_in(3)) settings.allow.holds.insert({Hold::job, Hold::critical, Hold::local_storage});
    settings.allow.cleanup = random_.one_in(2);
    if (random_.one_in(4)) settings.limits.ceiling = {0.8, 0.75, 1, 1};
    if (random_.one_in(4)) settings.limits.reserve = 0.25 * (1 + random_.below(3));
    if (random_.one_in(4)) settings.limits.floor = 0.3;
    if (random_.one_in(4)) settings.limits.terminating_share = 0.2;
    if (random_.one_in(4)) settings.limits.slow_start_seconds = 100;
    if (random_.one_in(3)) sketch_.rest.forecast.periods = random_.pick(std::array{3, 16, 20});
    if (random_.one_in(5)) {
      sketch_.rest.source = Snapshot::Source::csv;
      settings.limits.overcommit.cpu = 1.5;
    }
    if (!random_.one_in(4)) sketch_.rest.namespaces = {{"shop", {{"team", "a"}}}, {"lab", {{"team", "b"}}}};
  }

  bool has_forecasts() const { return sketch_.rest.forecast.periods > 1; }

  void add_node(const std::string& name) {
    const int size = random_.pick(std::array{4, 8, 8, 16});
    const std::string zone = rare(12) ? "" : any_zone();
    Node& node = sketch_.add_node(name, size, size * random_.pick(std::array{2, 4}), zone);
    if (!random_.one_in(4)) node.labels["rack"] = numbered("r", random_.below(3));
    if (random_.one_in(2)) node.labels["disk"] = "ssd";
    if (random_.one_in(5)) node.allocatable["gpu"] = 2000;
    if (random_.one_in(6)) node.price = 1 + random_.below(20);
    if (rare(8)) node.allocatable["pods"] = 4000;
    if (rare(3)) node.volume_limits["disks"] = 1 + random_.below(2);
    if (rare(6)) node.taints.push_back({"team", "a", static_cast<TaintEffect>(random_.below(3))});
    if (rare(8)) node.problems.resize(1 + random_.below(2), "DiskPressure");
    if (rare(15)) node.alerts.push_back({"fan", static_cast<Severity>(random_.below(3))});
    if (has_forecasts() && rare(4)) sketch_.rest.forecast.nodes[name]["cpu"] = curve(rare(4) ? 90 : 10);
    node.ready = !rare(12);
    node.cordoned = rare(12);
    node.being_removed = rare(30);
    node.control_plane = rare(20);
    node.scale_down_disabled = rare(20);
    node.do_not_disrupt = rare(20);
  }

  void add_daemons() {
    Constraints asks{.tolerations = {{}}};
    if (rare(3)) asks.host_ports.push_back({80});
    if (rare(5)) asks.affinity.push_back(pods_of(any_workload(), any_key()));
    for (int node = 0; node < nodes_; ++node) {
      Pod& pod = sketch_.add_pod(numbered("agent-", node), rare(15) ? "" : numbered("n", node), 0.25, 0.25);
      pod.node_bound = true;
      pod.controller = Controller::other;
      pod.constraints = asks;
      pod.constraints.node_affinity = nodes_with(host_key, {numbered("n", node)});
    }
  }

  PodTerm any_term(const std::string& own) {
    const std::string app = random_.one_in(2) ? own : (random_.one_in(6) ? "agent" : any_workload());
    PodTerm term = pods_of(app, any_key());
    if (random_.one_in(6)) term.selector = Selector::equal_to({{"tier", "front"}});
    if (random_.one_in(25)) term.selector = random_.one_in(2) ? std::optional<Selector>() : Selector{};
    if (random_.one_in(8)) term.namespaces = {"lab", "shop"};
    if (random_.one_in(8)) term.namespace_selector = Selector::equal_to({{"team", "a"}});
    return term;
  }

  SpreadConstraint any_spread(const std::string& own) {
    return {.selector = random_.one_in(5) ? any_term(own).selector : app_is(own),
            .topology_key = any_key(),
            .max_skew = 1 + random_.below(2),
            .min_domains = random_.one_in(6) ? 4 : 1,
            .hard = !random_.one_in(3),
            .honor_node_affinity = !random_.one_in(4),
            .honor_taints = random_.one_in(4)};
  }

  Constraints any_constraints(const std::string& own) {
    Constraints asks;
    if (rare(6)) asks.node_selector = Selector::equal_to({{"disk", "ssd"}});
    if (rare(6)) asks.node_affinity = nodes_with(zone_key, {any_zone(), any_zone()});
    if (random_.one_in(3)) asks.tolerations.push_back({"team"});
    if (rare(4)) asks.anti_affinity.push_back(any_term(own));
    if (rare(5)) asks.affinity.push_back(any_term(own));
    if (!asks.affinity.empty() && random_.one_in(3)) {
      asks.affinity.push_back(random_.one_in(2) ? any_term(own) : asks.affinity[0]);
      asks.affinity[1].topology_key = any_key();
    }
    while (asks.spread.size() < 2 && rare(3)) asks.spread.push_back(any_spread(own));
    if (rare(6)) {
      asks.host_ports.push_back({80, random_.one_in(4) ? "UDP" : "TCP",
                                 random_.pick(std::array{"0.0.0.0", "10.0.0.1", "10.0.0.2"})});
    }
    if (rare(5)) asks.preferred_nodes.push_back({nodes_with(zone_key, {any_zone()}).terms[0], 70});
    if (rare(5)) asks.preferred_nodes.push_back({nodes_with("disk", {"ssd"}).terms[0], 20});
    if (rare(5)) asks.preferred_affinity.push_back({any_term(own), 1 + random_.below(100)});
    if (rare(5)) asks.preferred_anti_affinity.push_back({any_term(own), 1 + random_.below(100)});
    return asks;
  }

  Pod any_template(const std::string& name) {
    const double cores = random_.pick(std::array{0.0, 0.25, 0.5, 1.0, 1.0, 2.0, 3.0});
    Pod pod = Sketch().add_pod(name + "-0", "", cores, random_.pick(std::array{0.5, 1.0, 2.0, 6.0}));
    pod.constraints = any_constraints(name);
    if (random_.one_in(5)) pod.space = "lab";
    if (random_.one_in(3)) pod.labels["tier"] = "front";
    if (rare(10)) pod.requests["gpu"] = 1000;
    if (rare(3)) pod.controller = static_cast<Controller>(random_.pick(std::array{0, 2, 2, 2, 3}));
    if (pod.controller == Controller::none) pod.workload.clear();
    if (rare(4)) pod.priority = random_.pick(std::array{-5, 100, 100, 2'000'000'000});
    if (rare(8)) pod.finalizers = {"example.com/keep"};
    pod.local_storage = rare(12);
    pod.safe_to_evict = rare(8);
    return pod;
  }

  void vary(Pod& pod) {
    pod.ready = !rare(10);
    pod.restarts = rare(8) ? random_.below(20) : 0;
    pod.start_up_seconds = random_.below(110);
    pod.opted_out = rare(30);
    if (rare(30)) pod.opted_out_until = sketch_time + (random_.one_in(2) ? 60 : -60);
    if (rare(40)) pod.unsupported = {"scheduling gate"};
    if (rare(60)) pod.claims.emplace_back("unbound");
    if (rare(10)) terminate(pod, random_.one_in(2) ? 5 : 5000);
    if (has_forecasts() && rare(10)) sketch_.rest.forecast.pods[pod.name]["cpu"] = curve(25);
  }

  void add_workload(const std::string& name) {
    const Pod model = any_template(name);
    const bool has_disks = model.controller == Controller::stateful_set || rare(12);
    const int replicas = random_.one_in(large_ ? 2 : 8) ? 8 + random_.below(5) : 1 + random_.below(4);
    for (int replica = 0; replica < replicas; ++replica) {
      const std::string pod_name = name + numbered("-", replica);
      Pod& pod = sketch_.add_pod(pod_name, "") = model;
      pod.name = pod.uid = pod_name;
      vary(pod);
      if (!has_disks) continue;
      Volume& volume = sketch_.add_volume(pod_name);
      volume.driver = "disks";
      if (random_.one_in(2)) volume.reach = {nodes_with(zone_key, {any_zone()})};
    }
    Snapshot& rest = sketch_.rest;
    if (rare(3)) rest.budgets.push_back({name, model.space, app_is(name), random_.below(4)});
    if (rare(15)) rest.budgets.push_back({name + "-all", "lab", Selector{}, 1});
    if (rare(5)) rest.colocations.push_back({name, any_workload(), random_.below(3)});
    if (has_forecasts() && random_.one_in(2)) rest.forecast.workloads[name]["cpu"] = curve(20);
  }

  /// What the scheduler would let pass, and a plan must not.
  void add_hazards(Scenario& scenario) {
    for (Node& node : scenario.snapshot.nodes) {
      node.architecture = hazards_.one_in(4) ? "arm64" : "amd64";
      if (hazards_.one_in(6)) node.missing_drivers = {"disks"};
      if (hazards_.one_in(10)) node.local_volumes = {"pv"};
    }
    for (Pod& pod : scenario.snapshot.pods) {
      if (hazards_.one_in(20) && !pod.terminating()) pod.unknown_controller = "example.com/Flock";
      pod.runs_once = hazards_.one_in(20);
      if (pod.node_bound) pod.opted_out = hazards_.one_in(10);
    }
    for (const Hold hold : {Hold::degraded, Hold::cross_architecture}) {
      if (hazards_.one_in(3)) scenario.settings.allow.holds.insert(hold);
    }
  }

  /// Most pods go where the rules allow. Some stay Pending, and some go just anywhere.
  void place_pods(Scenario& scenario) {
    const Snapshot unplaced = scenario.snapshot;
    Oracle oracle(unplaced, scenario.settings);
    for (Pod& pod : scenario.snapshot.pods) {
      if (pod.node_bound || random_.one_in(15)) continue;
      for (int attempt = 0; attempt < 6 && pod.node.empty(); ++attempt) {
        const std::string node = numbered("n", random_.below(nodes_));
        Oracle::Names rules = oracle.refusals(pod.name, node);
        rules.erase("node-state");
        if (rules.empty() || rare(8)) oracle.put(pod.name, pod.node = node);
      }
    }
  }

  Random random_;
  Random hazards_;
  bool large_;
  Sketch sketch_;
  int nodes_ = 0;
  int workloads_ = 0;
  int rarity_ = 1;
};

}  // namespace

Scenario random_cluster(std::uint64_t seed) { return Generator(seed).make(); }

Scenario tiny_cluster(std::uint64_t seed) {
  Random random(Random::stream(seed, 1));
  Sketch sketch;
  const int nodes = 3 + random.below(2);
  for (int number = 0; number < nodes; ++number) {
    const int size = random.pick(std::array{4, 6, 8});
    Node& node = sketch.add_node(numbered("n", number), size, random.pick(std::array{8, 16}));
    if (random.one_in(2)) node.price = 3 + random.below(10);
    if (random.one_in(2)) node.labels["disk"] = "ssd";
    if (random.one_in(8)) node.taints.push_back({"team"});
  }
  for (int workload = 0, left = 4 + random.below(3); left > 0; ++workload) {
    const std::string name = numbered("w", workload);
    Constraints asks;
    if (random.one_in(3)) asks.anti_affinity = {pods_of(name)};
    if (random.one_in(5)) asks.node_selector = Selector::equal_to({{"disk", "ssd"}});
    std::vector<std::string> homes(std::min(left, 1 + random.below(2)));
    for (std::string& home : homes) home = numbered("n", random.below(nodes));
    const int cores = 1 + random.below(3);
    sketch.add_replicas(name, homes, asks, cores, 1 + random.below(6));
    sketch.pod(name + "-1").opted_out = random.one_in(10);
    left -= static_cast<int>(homes.size());
  }
  return {sketch.snapshot(), sketch.settings};
}

int seeds(int usual) {
  const char* factor = std::getenv("STOWAGE_SEED_FACTOR");
  return factor == nullptr ? usual : usual * std::max(1, std::stoi(factor));
}

}  // namespace stowage::testing
