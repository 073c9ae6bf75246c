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

std::string job_json(std::string_view name, double cores, std::string_view more) {
  return fmt::format(R"({{"name": "{}", "image": "busybox", "cpu": {}{}}})", name, cores, more);
}

}  // namespace stowage::testing
