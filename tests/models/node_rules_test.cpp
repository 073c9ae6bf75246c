// The rules and limits that look at one node only.

#include "tests/models/rule_table.hpp"

namespace stowage::testing {
namespace {

using Op = Requirement::Operator;

TEST(NodeStateRule, OnlyAnOpenNodeTakesPods) {
  expect_verdicts({
      {"healthy", [](Sketch&) {}, admitted},
      {"warning", [](Sketch& s) { s.node("a").alerts = {{"fan", Severity::p1}}; }, admitted},
      {"opted out", [](Sketch& s) { s.node("a").do_not_disrupt = true; }, admitted},
      {"not Ready", [](Sketch& s) { s.node("a").ready = false; }, "node-state: the node is not Ready"},
      {"cordoned", [](Sketch& s) { s.node("a").cordoned = true; }, "node-state: the node is cordoned"},
      {"being removed", [](Sketch& s) { s.node("a").being_removed = true; },
       "node-state: another tool is removing the node"},
      {"P0 alert", [](Sketch& s) { s.node("a").alerts = {{"fire", Severity::p0}}; },
       "node-state: the node is graded fatal"},
      {"two problems", [](Sketch& s) { s.node("a").problems = {"DiskPressure", "PIDPressure"}; },
       "node-state: the node is graded fatal"},
  });
}

auto tainted(TaintEffect effect, const std::vector<Toleration>& tolerations) {
  return [=](Sketch& s) {
    s.node("a").taints = {{"team", "ml", effect}};
    asks(s).tolerations = tolerations;
  };
}

TEST(TaintRule, EachHardTaintNeedsAToleration) {
  using enum TaintEffect;
  const std::string refused = "taint: it does not tolerate team=ml";
  expect_verdicts({
      {"NoSchedule", tainted(no_schedule, {}), refused},
      {"NoExecute", tainted(no_execute, {}), refused},
      {"PreferNoSchedule", tainted(prefer_no_schedule, {}), admitted},
      {"equal", tainted(no_schedule, {{"team", "ml", no_schedule}}), admitted},
      {"other value", tainted(no_schedule, {{"team", "web"}}), refused},
      {"other key", tainted(no_schedule, {{"group"}}), refused},
      {"other effect", tainted(no_execute, {{"team", "ml", no_schedule}}), refused},
      {"any value and effect", tainted(no_execute, {{"team"}}), admitted},
      {"any key", tainted(no_execute, {Toleration{}}), admitted},
      {"one of two",
       [](Sketch& s) {
         tainted(no_schedule, {{"team"}})(s);
         s.node("a").taints.push_back({"spot"});
       },
       "taint: it does not tolerate spot"},
  });
}

NodeTerm label(const std::string& key, Op op, const std::vector<std::string>& values = {}) {
  return {.labels = {{{key, op, values}}}};
}

auto requiring(const std::vector<NodeTerm>& terms, const Labels& selector = {}) {
  return [=](Sketch& s) {
    s.node("a").labels["cores"] = "8";
    asks(s).node_affinity = NodeAffinity{terms};
    asks(s).node_selector = Selector::equal_to(selector);
  };
}

TEST(NodeAffinityRule, TheSelectorAndOneTermMustMatch) {
  const std::string refused = "node-affinity: the node does not match its node selector or affinity";
  const NodeTerm here = label(zone_key, Op::in, {"z1"});
  const NodeTerm elsewhere = label(zone_key, Op::in, {"z2"});
  const auto named = [](const char* name) {
    return NodeTerm{.fields = Selector::equal_to({{"metadata.name", name}})};
  };
  expect_verdicts({
      {"In", requiring({here}), admitted},
      {"not In", requiring({elsewhere}), refused},
      {"terms are ORed", requiring({elsewhere, here}), admitted},
      {"the selector is ANDed", requiring({here}, {{"disk", "ssd"}}), refused},
      {"both match", requiring({here}, {{"cores", "8"}}), admitted},
      {"an empty term", requiring({NodeTerm{}}), refused},
      {"no term", requiring({}), refused},
      {"NotIn, label absent", requiring({label("disk", Op::not_in, {"hdd"})}), admitted},
      {"Exists", requiring({label("disk", Op::exists)}), refused},
      {"DoesNotExist", requiring({label("disk", Op::does_not_exist)}), admitted},
      {"Gt compares integers", requiring({label("cores", Op::greater, {"10"})}), refused},
      {"Lt compares integers", requiring({label("cores", Op::less, {"10"})}), admitted},
      {"its name", requiring({named("a")}), admitted},
      {"another's name", requiring({named("b")}), refused},
  });
}

auto with_volumes(int cap, const std::string& other_driver) {
  return [=](Sketch& s) {
    s.node("a").volume_limits["ebs"] = cap;
    s.add_volume("web-1").driver = "ebs";
    s.add_pod("db-0", "a");
    s.add_volume("db-0").driver = other_driver;
  };
}

TEST(VolumeRule, AVolumeMustBeInReachAndUnderItsDriversCap) {
  const std::string refused = "volume: its volume is out of the node's reach";
  const NodeAffinity here = nodes_with(zone_key, {"z1"});
  expect_verdicts({
      {"same zone", [&](Sketch& s) { s.add_volume("web-1").reach = {here}; }, admitted},
      {"other zone", [](Sketch& s) { s.add_volume("web-1").reach = {nodes_with(zone_key, {"z2"})}; },
       refused},
      {"one of two conditions",
       [&](Sketch& s) { s.add_volume("web-1").reach = {here, nodes_with(host_key, {"b"})}; }, refused},
      {"at the cap", with_volumes(2, "ebs"), admitted},
      {"over the cap", with_volumes(1, "ebs"),
       "capacity: not enough volumes of ebs: requests of 2 against a limit of 1"},
      {"another driver's", with_volumes(1, "nfs"), admitted},
  });
}

TEST(CapacityRule, RequestsFitAllocatable) {
  const std::string no_cpu = "capacity: not enough cpu: requests of 8.5 against a limit of 8";
  const auto overfull_in_what_it_does_not_ask = [](Sketch& s) {
    s.add_pod("db-0", "a", 8.5);
    s.pod("web-1").requests.erase("cpu");
  };
  expect_verdicts({
      {"an exact fit", [](Sketch& s) { s.add_pod("db-0", "a", 7, 31); }, admitted},
      {"cpu", [](Sketch& s) { s.add_pod("db-0", "a", 7.5); }, no_cpu},
      {"memory", [](Sketch& s) { s.add_pod("db-0", "a", 1, 32); },
       "capacity: not enough memory: requests of 33 GiB against a limit of 32 GiB"},
      {"pods", [](Sketch& s) { s.node("a").allocatable["pods"] = 0; },
       "capacity: not enough pods: requests of 1 against a limit of 0"},
      {"a resource that the node lacks", [](Sketch& s) { s.pod("web-1").requests["nvidia.com/gpu"] = 1000; },
       "capacity: not enough nvidia.com/gpu: requests of 1 against a limit of 0"},
      {"a Terminating pod holds its room", [](Sketch& s) { terminate(s.add_pod("db-0", "a", 7.5)); }, no_cpu},
      {"Kubernetes checks only what is asked for", overfull_in_what_it_does_not_ask, admitted},
      {"a CSV cluster checks everything",
       [&](Sketch& s) {
         overfull_in_what_it_does_not_ask(s);
         s.rest.source = Snapshot::Source::csv;
       },
       no_cpu},
  });
}

/// db-0 is on the node. Both pods ask for one core.
auto with_loads(const std::vector<double>& web, const std::vector<double>& db, double ceiling = 1) {
  return [=](Sketch& s) {
    s.add_pod("db-0", "a");
    s.rest.forecast.periods = 2;
    if (!web.empty()) s.rest.forecast.workloads["web"]["cpu"] = cores(web);
    s.rest.forecast.workloads["db"]["cpu"] = cores(db);
    s.settings.limits.ceiling.cpu = ceiling;
  };
}

TEST(CeilingLimit, LoadStaysUnderItInEveryPeriod) {
  const std::string refused = "capacity: not enough cpu: a peak load of 9 against a ceiling of 8";
  expect_verdicts({
      {"peaks apart", with_loads({7, 1}, {1, 7}), admitted},
      {"peaks together", with_loads({1, 2}, {1, 7}), refused},
      {"missing usage is the request", with_loads({}, {1, 8}), refused},
      {"at a ceiling of 70%", with_loads({2.6, 1}, {3, 1}, 0.7), admitted},
      {"over it", with_loads({2.7, 1}, {3, 1}, 0.7),
       "capacity: not enough cpu: a peak load of 5.7 against a ceiling of 5.6"},
      {"a pod's own curve comes first",
       [](Sketch& s) {
         with_loads({1, 1}, {1, 1})(s);
         s.rest.forecast.pods["db-0"]["cpu"] = cores({8, 1});
       },
       refused},
      {"the node's own load",
       [](Sketch& s) {
         with_loads({1, 1}, {1, 1})(s);
         s.rest.forecast.nodes["a"]["cpu"] = cores({0, 7});
       },
       refused},
      {"with no forecast it bears on requests", [](Sketch& s) { s.settings.limits.ceiling.cpu = 0.1; },
       "capacity: not enough cpu: requests of 1 against a limit of 0.8"},
  });
}

auto overcommitted(Snapshot::Source source, double factor) {
  return [=](Sketch& s) {
    with_loads({1, 1}, {1, 1})(s);
    s.pod("db-0").requests["cpu"] = 11'000;
    s.rest.source = source;
    s.settings.limits.overcommit.cpu = factor;
  };
}

TEST(OvercommitLimit, OnlyACsvClusterMayPromiseMoreThanItHas) {
  using enum Snapshot::Source;
  expect_verdicts({
      {"at the factor", overcommitted(csv, 1.5), admitted},
      {"over it", overcommitted(csv, 1.25), "capacity: not enough cpu: requests of 12 against a limit of 10"},
      {"Kubernetes", overcommitted(kubernetes, 1.5),
       "capacity: not enough cpu: requests of 12 against a limit of 8"},
  });
}

TEST(TerminatingShareLimit, ACloggedNodeTakesNoPod) {
  expect_verdicts({
      {"half", [](Sketch& s) { terminate(s.add_pod("db-0", "a", 4)); }, admitted},
      {"over half of one resource", [](Sketch& s) { terminate(s.add_pod("db-0", "a", 1, 17)); },
       "terminating-share: Terminating pods hold more than 50% of the node"},
      {"a lower setting",
       [](Sketch& s) {
         terminate(s.add_pod("db-0", "a", 1));
         s.settings.limits.terminating_share = 0.1;
       },
       "terminating-share: Terminating pods hold more than 10% of the node"},
  });
}

auto ports(const HostPort& mine, const HostPort& theirs, const std::string& node = "a") {
  return [=](Sketch& s) {
    asks(s).host_ports = {mine};
    s.add_pod("proxy-1", node).constraints.host_ports = {{22}, theirs};
  };
}

TEST(HostPortRule, PortsClashOnEqualOrOpenAddresses) {
  const std::string refused = "host-port: host port 80/TCP is taken";
  expect_verdicts({
      {"equal", ports({80}, {80}), refused},
      {"other node", ports({80}, {80}, "b"), admitted},
      {"other port", ports({80}, {81}), admitted},
      {"other protocol", ports({80}, {80, "UDP"}), admitted},
      {"other address", ports({80, "TCP", "10.0.0.1"}, {80, "TCP", "10.0.0.2"}), admitted},
      {"same address", ports({80, "TCP", "10.0.0.1"}, {80, "TCP", "10.0.0.1"}), refused},
      {"theirs is open", ports({80, "TCP", "10.0.0.1"}, {80}), refused},
      {"mine is open", ports({80}, {80, "TCP", "10.0.0.1"}), refused},
      {"Terminating",
       [](Sketch& s) {
         ports({80}, {80})(s);
         terminate(s.pod("proxy-1"));
       },
       refused},
  });
}

/// The node holds web-2, two pods of db, and cache-1.
auto limited(const Colocation& limit) {
  return [=](Sketch& s) {
    for (const char* pod : {"web-2", "db-1", "db-2", "cache-1"}) s.add_pod(pod, "a");
    s.add_pod("batch-1", "b");
    s.rest.colocations = {limit};
  };
}

TEST(ColocationRule, LimitsWorkBothWays) {
  expect_verdicts({
      {"of its own kind", limited({"web", "web", 2}), admitted},
      {"too many of its own kind", limited({"web", "web", 1}),
       "colocation: a node with web holds at most 1 of web"},
      {"a resident's", limited({"db", "web", 2}), admitted},
      {"over a resident's", limited({"db", "web", 1}), "colocation: a node with db holds at most 1 of web"},
      {"over its own",
       [](Sketch& s) {
         limited({"web", "db", 1})(s);
         s.pod("web-2").node = "b";
       },
       "colocation: a node with web holds at most 1 of db"},
      {"of a workload that is elsewhere", limited({"batch", "web", 0}), admitted},
      {"of a workload with no pod", limited({"gone", "web", 0}), admitted},
      {"broken among the residents", limited({"cache", "db", 1}),
       "colocation: a node with cache holds at most 1 of db"},
  });
}

}  // namespace
}  // namespace stowage::testing
