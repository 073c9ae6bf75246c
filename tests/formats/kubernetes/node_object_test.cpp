#include <functional>

#include <gtest/gtest.h>

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

using testing::node_yaml;

TEST(NodeObject, FillsEachField) {
  const auto condition = [](const std::string& type, const std::string& status) {
    return node_yaml("", "", "conditions: [{type: " + type + ", status: '" + status + "'}]");
  };
  const auto label = [](const std::string& key) { return node_yaml("labels: {" + key + ": x}"); };
  const auto mark = [](const std::string& key) { return node_yaml("annotations: {" + key + ": 'true'}"); };

  // Each case gives its difference from a plain node.
  const std::vector<std::pair<std::string, std::function<void(Node&)>>> cases = {
      {label("topology.kubernetes.io/zone"), [](Node& node) { node.zone = "x"; }},
      {label("failure-domain.beta.kubernetes.io/zone"), [](Node& node) { node.zone = "x"; }},
      {label("node.kubernetes.io/instance-type"), [](Node& node) { node.instance_type = "x"; }},
      {label("pool: y, karpenter.sh/nodepool"), [](Node& node) { node.pool = "x"; }},
      {label("cloud.google.com/gke-nodepool"), [](Node& node) { node.pool = "x"; }},
      {label("node-role.kubernetes.io/master"), [](Node& node) { node.control_plane = true; }},
      {mark("karpenter.sh/do-not-disrupt"), [](Node& node) { node.do_not_disrupt = true; }},
      {mark("cluster-autoscaler.kubernetes.io/scale-down-disabled"),
       [](Node& node) { node.scale_down_disabled = true; }},
      {node_yaml("", "unschedulable: true"), [](Node& node) { node.cordoned = true; }},
      {node_yaml("deletionTimestamp: '2025-01-01T00:00:00Z'"), [](Node& node) { node.being_removed = true; }},
      {node_yaml("", "taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]"),
       [](Node& node) {
         node.taints = {{"karpenter.sh/disrupted"}};
         node.being_removed = true;
       }},
      {node_yaml("", "", "allocatable: null, capacity: {memory: 1Gi, hugepages-2Mi: 0}"),
       [](Node& node) { node.allocatable = {{"memory", gibibyte}}; }},
      {condition("Ready", "Unknown"), [](Node& node) { node.ready = false; }},
      {condition("DiskPressure", "True"), [](Node& node) { node.problems = {"DiskPressure"}; }},
      {condition("KernelDeadlock", "True"), [](Node& node) { node.problems = {"KernelDeadlock"}; }},
      {condition("StorageReady", "False"), [](Node& node) { node.problems = {"StorageReady=False"}; }},
      {condition("DiskPressure", "Unknown"), [](Node&) {}},
      {condition("EtcdIsVoter", "True"), [](Node&) {}},
      {node_yaml() + "---\n{kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: a, allocatable: "
                     "{count: 25}}, {name: b}]}}",
       [](Node& node) { node.volume_limits = {{"a", 25}}; }}};
  for (const auto& [dump, change] : cases) {
    const Node node = testing::load(dump).snapshot.nodes.at(0);
    Node expected{.name = "n1", .labels = node.labels, .allocatable = {{"cpu", 4000}, {"pods", 110'000}}};
    change(expected);
    EXPECT_TRUE(node == expected) << dump;
  }
}

}  // namespace
}  // namespace stowage
