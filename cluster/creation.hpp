#pragma once

#include <span>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// Pods that a plan creates for one job, all alike. Its waves place them as they would Pending pods.
struct Creation {
  std::string job;
  std::vector<std::string> names;  ///< As `Pod::name`. Only a StatefulSet's and a bare Pod's will be real.
  Pod pod;  ///< Only its space, workload, controller, labels, requests, constraints, claims and priority.
  std::vector<std::string> claim_templates;  ///< Each pod uses "TEMPLATE-POD" too, if that claim is bound.
  std::string manifest;                      ///< The Kubernetes object to create, as JSON. May be empty.

  bool operator==(const Creation&) const = default;
};

/// The snapshot with those pods Pending. Throws InputError when a name is taken.
Snapshot with_created_pods(Snapshot snapshot, std::span<const Creation> creations);

}  // namespace stowage
