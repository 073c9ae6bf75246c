#include <gtest/gtest.h>

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

using enum Requirement::Operator;

TEST(PodConstraints, AreReadInFull) {
  const Selector web = Selector::equal_to({{"app", "web"}});
  const Selector this_version = Selector::equal_to({{"app", "web"}, {"version", "1.10"}});
  const NodeTerm big{.labels = {{{"cores", greater, {"8"}}}}};
  const NodeTerm named{.fields = {{{"metadata.name", in, {"n1"}}}}};
  const std::string hard = "requiredDuringSchedulingIgnoredDuringExecution: ";
  const std::string soft = "preferredDuringSchedulingIgnoredDuringExecution: ";
  const std::string big_yaml = "{matchExpressions: [{key: cores, operator: Gt, values: ['8']}]}";
  const std::string web_yaml = "topologyKey: zone, labelSelector: {matchLabels: {app: web}}";

  const std::vector<std::pair<std::string, Constraints>> cases = {
      {"nodeSelector: {app: web}", {.node_selector = web}},
      {"tolerations: [{key: a, value: b, effect: NoExecute}, {operator: Exists}]",
       {.tolerations = {Toleration{}, Toleration{"a", "b", TaintEffect::no_execute}}}},
      {"containers: [{ports: [{containerPort: 80}, {hostPort: 53, protocol: UDP, hostIP: 10.0.0.1}]}]",
       {.host_ports = {{53, "UDP", "10.0.0.1"}}}},
      {"hostNetwork: true, containers: [{ports: [{containerPort: 80}]}], initContainers: "
       "[{ports: [{containerPort: 81}]}, {restartPolicy: Always, ports: [{containerPort: 82}]}]",
       {.host_ports = {{80}, {82}}}},
      {"affinity: {nodeAffinity: {" + hard + "{nodeSelectorTerms: [" + big_yaml +
           ", {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}, {}]}, " + soft +
           "[{weight: 7, preference: " + big_yaml + "}]}}",
       {.node_affinity = NodeAffinity{{big, named, {}}}, .preferred_nodes = {{big, 7}}}},
      {"affinity: {podAffinity: {" + hard + "[{" + web_yaml +
           ", matchLabelKeys: [version, app, absent], "
           "namespaces: [b, a], namespaceSelector: {}}]}}",
       {.affinity = {{this_version, "zone", {"a", "b"}, Selector{}}}}},
      {"affinity: {podAntiAffinity: {" + hard +
           "[{topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [app]}, "
           "{topologyKey: zone, matchLabelKeys: [app]}], " +
           soft + "[{weight: 9, podAffinityTerm: {" + web_yaml + "}}]}}",
       {.anti_affinity = {{Selector{{{"app", not_in, {"web"}}}}, "zone"}, {std::nullopt, "zone"}},
        .preferred_anti_affinity = {{{web, "zone"}, 9}}}},
      {"topologySpreadConstraints: [{" + web_yaml +
           ", maxSkew: 2, minDomains: 3, matchLabelKeys: [version], "
           "whenUnsatisfiable: ScheduleAnyway, nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor}]",
       {.spread = {{this_version, "zone", 2, 3, false, false, true}}}},
      {"topologySpreadConstraints: [{topologyKey: zone, labelSelector: {}}]",
       {.spread = {{std::nullopt, "zone"}}}}};
  for (const auto& [spec, constraints] : cases) {
    const Pod pod = testing::load_pod("labels: {app: web, version: 1.10}", spec);
    EXPECT_TRUE(pod.constraints == constraints) << spec;
    EXPECT_TRUE(pod.unsupported.empty()) << spec;
  }
}

TEST(PodConstraints, AntiAffinityThatIsNotUnderstoodRepelsMore) {
  const Pod pod = testing::load_pod(
      "",
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, "
      "labelSelector: {matchExpressions: [{key: app, operator: Like, values: [w]}]}}]}}");
  EXPECT_TRUE(pod.constraints.anti_affinity.at(0).selector->matches({{"app", "db"}}));
}

}  // namespace
}  // namespace stowage
