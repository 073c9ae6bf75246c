#include "service/loop/neighbours.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage::service {
namespace {

/// The workload of a pod that the tool's usual charts and manifests would make. Empty when there is none.
std::string workload_of(const Snapshot& snapshot, std::string_view tool) {
  const auto is_its = [&](const Pod& pod) {
    return std::ranges::any_of(std::initializer_list<const char*>{"app.kubernetes.io/name", "app", "k8s-app"},
                               [&](const char* key) {
                                 const auto label = pod.labels.find(key);
                                 return label != pod.labels.end() && label->second.ends_with(tool);
                               });
  };
  const auto pod = std::ranges::find_if(snapshot.pods, is_its);
  if (pod == snapshot.pods.end()) return "";
  return fmt::format("{} in the namespace {}", tool, pod->space);
}

bool is_picked_by_the_autoscaler(const Node& node) {
  return std::ranges::count(node.taints, "DeletionCandidateOfClusterAutoscaler", &Taint::key) > 0;
}

}  // namespace

Neighbours::Neighbours(const Snapshot& snapshot) {
  const std::string karpenter = workload_of(snapshot, "karpenter");
  std::string autoscaler = workload_of(snapshot, "cluster-autoscaler");
  // GKE and AKS run it out of sight.
  if (autoscaler.empty() && std::ranges::any_of(snapshot.nodes, is_picked_by_the_autoscaler))
    autoscaler = "cluster-autoscaler";
  adds_nodes = !snapshot.node_pools.empty() || !karpenter.empty() || !autoscaler.empty();

  std::vector<std::string> pools;
  for (const NodePool& pool : snapshot.node_pools) {
    if (pool.consolidates) pools.push_back(pool.name);
  }
  const auto warn = [&](const std::string& who, std::string_view remedy) {
    rivals.push_back(printable(fmt::format("{}, so the two may undo each other's work. {}", who, remedy)));
  };
  if (!pools.empty())
    warn("Karpenter also consolidates the NodePool " + some_of(pools),
         "Set consolidationPolicy: WhenEmpty there");
  if (!karpenter.empty() && snapshot.node_pools.empty())
    warn(karpenter + " may also consolidate", "Set consolidationPolicy: WhenEmpty in its NodePools");
  if (!autoscaler.empty())
    warn(autoscaler + " may also consolidate",
         "Let it remove only empty nodes, with --scale-down-utilization-threshold=0.01 and "
         "--ignore-daemonsets-utilization");
  if (const std::string descheduler = workload_of(snapshot, "descheduler"); !descheduler.empty())
    warn(descheduler + " also moves pods", "Turn off its LowNodeUtilization and HighNodeUtilization");
}

}  // namespace stowage::service
