#include "tests/service/small_cluster.hpp"

#include <fmt/format.h>

namespace stowage::testing {

std::string cluster_json(int nodes, int cores, std::string_view more) {
  std::string items;
  for (int node = 0; node < nodes; ++node) {
    items += fmt::format(R"({}{{"kind": "Node", "metadata": {{"name": "n{}"}}, "status": {{
        "allocatable": {{"cpu": "{}", "memory": "64Gi", "pods": "100000"}},
        "conditions": [{{"type": "Ready", "status": "True"}}]}}}})",
                         node > 0 ? "," : "", node, cores);
  }
  return fmt::format(R"({{"apiVersion": "v1", "kind": "List", "items": [{}{}]}})", items, more);
}

std::string pod_json(std::string_view name, std::string_view node, double cores, std::string_view owner) {
  const std::string owners =
      owner.empty() ? ""
                    : fmt::format(R"({{"kind": "ReplicaSet", "name": "{}", "controller": true}})", owner);
  return fmt::format(
      R"(, {{"kind": "Pod", "metadata": {{"name": "{}", "namespace": "shop", "ownerReferences": [{}]}},
      "spec": {{"nodeName": "{}", "containers": [{{"name": "main", "resources": {{"requests": {{"cpu": "{}"}}}}}}]}},
      "status": {{"phase": "Running", "conditions": [{{"type": "Ready", "status": "True"}}]}}}})",
      name, owners, node, cores);
}

std::string job_json(std::string_view name, double cores, std::string_view more) {
  return fmt::format(R"({{"name": "{}", "image": "busybox", "cpu": {}{}}})", name, cores, more);
}

}  // namespace stowage::testing
