// The rules that count pods across nodes.

#include "tests/models/rule_table.hpp"

namespace stowage::testing {
namespace {

auto avoiding(const PodTerm& term, const std::string& db_node, const std::string& db_space = "shop") {
  return [=](Sketch& s) {
    asks(s).anti_affinity = {term};
    s.add_pod("db-0", db_node).space = db_space;
    s.rest.namespaces = {{"shop", {}}, {"lab", {{"team", "ml"}}}};
  };
}

const std::string beside_db = "pod-anti-affinity: it may not share a kubernetes.io/hostname with db-0";

TEST(AntiAffinityRule, WorksBothWaysWithinADomain) {
  expect_verdicts({
      {"same host", avoiding(pods_of("db"), "a"), beside_db},
      {"other host", avoiding(pods_of("db"), "b"), admitted},
      {"same zone", avoiding(pods_of("db", zone_key), "b"),
       "pod-anti-affinity: it may not share a topology.kubernetes.io/zone with db-0"},
      {"other zone", avoiding(pods_of("db", zone_key), "c"), admitted},
      {"nodes without the key", avoiding(pods_of("db", "rack"), "a"), admitted},
      {"the resident's term",
       [](Sketch& s) { s.add_pod("db-0", "a").constraints.anti_affinity = {pods_of("web")}; }, beside_db},
      {"a Terminating resident's term",
       [](Sketch& s) { terminate(s.add_pod("db-0", "a")).constraints.anti_affinity = {pods_of("web")}; },
       beside_db},
      {"a Terminating resident",
       [](Sketch& s) {
         avoiding(pods_of("db"), "a")(s);
         terminate(s.pod("db-0"));
       },
       beside_db},
      {"a null selector", avoiding({std::nullopt, host_key}, "a"), admitted},
      {"an empty selector", avoiding({Selector{}, host_key}, "a"), beside_db},
  });
}

TEST(AntiAffinityRule, SeesTheNamespacesThatItsTermNames) {
  const Selector ml = Selector::equal_to({{"team", "ml"}});
  expect_verdicts({
      {"its own by default", avoiding(pods_of("db"), "a", "lab"), admitted},
      {"listed", avoiding({app_is("db"), host_key, {"lab"}}, "a", "lab"), beside_db},
      {"a list replaces its own", avoiding({app_is("db"), host_key, {"lab"}}, "a"), admitted},
      {"selected", avoiding({app_is("db"), host_key, {}, ml}, "a", "lab"), beside_db},
      {"not selected", avoiding({app_is("db"), host_key, {}, ml}, "a"), admitted},
      {"the union", avoiding({app_is("db"), host_key, {"shop"}, ml}, "a"), beside_db},
      {"all", avoiding({app_is("db"), host_key, {}, Selector{}}, "a", "lab"), beside_db},
      {"any, when the snapshot lacks their labels",
       [&](Sketch& s) {
         s.add_pod("db-0", "a").constraints.anti_affinity = {{app_is("web"), host_key, {}, ml}};
       },
       beside_db},
  });
}

auto needing(const std::vector<PodTerm>& terms, const std::map<std::string, std::string>& pods,
             bool terminating = false) {
  return [=](Sketch& s) {
    asks(s).affinity = terms;
    for (const auto& [name, node] : pods) {
      Pod& pod = s.add_pod(name, node);
      if (terminating) terminate(pod);
    }
  };
}

TEST(AffinityRule, NeedsARunningPodThatMatchesEveryTerm) {
  const std::string alone = "pod-affinity: no running pod that it needs is in the node's ";
  const PodTerm fast = {Selector::equal_to({{"speed", "fast"}}), host_key};
  expect_verdicts({
      {"same host", needing({pods_of("db")}, {{"db-0", "a"}}), admitted},
      {"other host", needing({pods_of("db")}, {{"db-0", "b"}}), alone + host_key},
      {"same zone", needing({pods_of("db", zone_key)}, {{"db-0", "b"}}), admitted},
      {"other zone", needing({pods_of("db", zone_key)}, {{"db-0", "c"}}), alone + zone_key},
      {"no such pod", needing({pods_of("db")}, {}), alone + host_key},
      {"nodes without the key", needing({pods_of("db", "rack")}, {{"db-0", "a"}}), alone + "rack"},
      {"Terminating company", needing({pods_of("db")}, {{"db-0", "a"}}, true), alone + host_key},
      {"a pod for each term",
       [&](Sketch& s) {
         needing({pods_of("db"), fast}, {{"db-0", "a"}, {"cache-0", "a"}})(s);
         s.pod("cache-0").labels["speed"] = "fast";
       },
       alone + host_key},
      {"one pod for both",
       [&](Sketch& s) {
         needing({pods_of("db"), fast}, {{"db-0", "a"}})(s);
         s.pod("db-0").labels["speed"] = "fast";
       },
       admitted},
  });
}

TEST(AffinityRule, LetsTheFirstOfAKindGoAnywhere) {
  const std::string alone = "pod-affinity: no running pod that it needs is in the node's ";
  expect_verdicts({
      {"the first", needing({pods_of("web")}, {{"web-2", ""}}), admitted},
      {"the second", needing({pods_of("web")}, {{"web-2", "b"}}), alone + host_key},
      {"the node still needs the key", needing({pods_of("web", "rack")}, {}), alone + "rack"},
      {"after a Terminating one", needing({pods_of("web")}, {{"web-2", "b"}}, true),
       "pod-affinity: the only pods that it may run beside are Terminating"},
      {"a pod in no domain does not count",
       [](Sketch& s) {
         needing({pods_of("web", "rack")}, {{"web-2", "b"}})(s);
         s.node("a").labels["rack"] = "r1";
       },
       admitted},
      {"a pod in the domain of one term does",
       [](Sketch& s) {
         needing({pods_of("web", "rack"), pods_of("web", zone_key)}, {{"web-2", "b"}})(s);
         s.node("a").labels["rack"] = "r1";
       },
       alone + "rack"},
  });
}

using Tweak = std::function<void(Sketch&, SpreadConstraint&)>;

/// Zone z1 has one pod of web, on b, and z2 has none.
auto spread(const Tweak& tweak) {
  return [=](Sketch& s) {
    s.add_pod("web-2", "b");
    asks(s).spread = {{app_is("web"), zone_key}};
    tweak(s, asks(s).spread[0]);
  };
}

const std::string skewed =
    "topology-spread: the skew over topology.kubernetes.io/zone would be 2, and the most allowed is 1";

TEST(SpreadRule, KeepsADomainWithinMaxSkewOfTheLeast) {
  using Rule = SpreadConstraint;
  expect_verdicts({
      {"2 and 0", spread([](Sketch&, Rule&) {}), skewed},
      {"2 and 1", spread([](Sketch& s, Rule&) { s.add_pod("web-3", "c"); }), admitted},
      {"a wider skew", spread([](Sketch&, Rule& rule) { rule.max_skew = 2; }), admitted},
      {"soft", spread([](Sketch&, Rule& rule) { rule.hard = false; }), admitted},
      {"too few domains", spread([](Sketch& s, Rule& rule) {
         s.add_pod("web-3", "c");
         rule.min_domains = 3;
       }),
       skewed},
      {"Terminating pods do not count", spread([](Sketch& s, Rule&) { terminate(s.pod("web-2")); }),
       admitted},
      {"nor other namespaces'", spread([](Sketch& s, Rule&) { s.pod("web-2").space = "lab"; }), admitted},
      {"nor itself, when not selected", spread([](Sketch& s, Rule&) { s.pod("web-1").labels.clear(); }),
       admitted},
      {"nor any for an empty selector", spread([](Sketch&, Rule& rule) { rule.selector = Selector{}; }),
       admitted},
      {"a node without the key", spread([](Sketch& s, Rule&) { s.node("a").labels.erase(zone_key); }),
       "topology-spread: the node has no label topology.kubernetes.io/zone"},
  });
}

TEST(SpreadRule, CountsTheNodesThatTakePart) {
  using Rule = SpreadConstraint;
  const NodeAffinity first_zone = nodes_with(zone_key, {"z1"});
  expect_verdicts({
      {"a full node", spread([](Sketch& s, Rule&) { s.add_pod("db-0", "c", 8); }), skewed},
      {"a cordoned node", spread([](Sketch& s, Rule&) { s.node("c").cordoned = true; }), skewed},
      {"a tainted node", spread([](Sketch& s, Rule&) { s.node("c").taints = {{"team"}}; }), skewed},
      {"not when taints are honoured", spread([](Sketch& s, Rule& rule) {
         s.node("c").taints = {{"team"}};
         rule.honor_taints = true;
       }),
       admitted},
      {"not one outside its affinity", spread([&](Sketch& s, Rule&) { asks(s).node_affinity = first_zone; }),
       admitted},
      {"unless affinity is ignored", spread([&](Sketch& s, Rule& rule) {
         asks(s).node_affinity = first_zone;
         rule.honor_node_affinity = false;
       }),
       skewed},
      {"not one that lacks another constraint's key", spread([](Sketch& s, Rule&) {
         s.node("c").labels.erase(host_key);
         asks(s).spread.push_back({app_is("web"), host_key});
       }),
       admitted},
  });
}

}  // namespace
}  // namespace stowage::testing
