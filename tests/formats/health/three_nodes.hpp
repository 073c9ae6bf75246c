#pragma once

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage::testing {

/// Nodes a, b.east.internal and c, at 10.0.0.1, fd00::2 and 10.0.0.3. The first two are of the type m5.large,
/// and c is twice their size. shop/web runs on a, and kube-state-metrics on c.
inline Snapshot three_nodes() {
  const std::string large = "labels: {node.kubernetes.io/instance-type: m5.large}";
  return load(node_yaml("name: a, " + large, "", "addresses: [{address: 10.0.0.1}]") +
              node_yaml("name: b.east.internal, " + large, "", "addresses: [{address: 'fd00::2'}]") +
              node_yaml("name: c", "", "addresses: [{address: 10.0.0.3}], allocatable: {cpu: 8}") +
              pod_yaml("", "nodeName: a") + pod_yaml("name: kube-state-metrics-1", "nodeName: c"))
      .snapshot;
}

}  // namespace stowage::testing
