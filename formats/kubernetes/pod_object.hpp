#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The declared features of a node that a pod's spec can call for.
inline constexpr std::string_view restart_all_feature = "RestartAllContainersOnContainerExits";
inline constexpr std::string_view host_network_users_feature = "UserNamespacesHostNetworkSupport";

/// The namespace in an object's metadata, or "default".
std::string namespace_of(Field metadata);

/// A Pod object. None when it has Succeeded or Failed, and so holds nothing.
std::optional<Pod> read_pod(Field object);

/// What matters of a pod only beside other objects, and so is not kept in the snapshot.
struct PodDetails {
  bool host_network = false;
  bool resizing = false;
  bool sized_on_admission = false;            ///< By the Vertical Pod Autoscaler, whatever its template says.
  std::int64_t generation = 0;                ///< 1 when its spec was never changed, and 0 when unknown.
  std::vector<std::string> ephemeral_claims;  ///< Those made for its generic ephemeral volumes.

  // What quotas go by. Read of a ReplicaSet's pod only.
  Resources limits;
  std::string priority_class;
  bool has_deadline = false;
  bool best_effort = false;

  bool operator==(const PodDetails&) const = default;
};

PodDetails read_pod_details(Field object, const Pod& pod);

/// A Pod object. None unless it has Failed.
std::optional<FailedPod> read_failed_pod(Field object);

/// Adds what a Pod object or a pod template asks for, and its marks, to a pod that has its namespace and
/// labels.
void read_pod_spec(Field object, Pod& pod);

}  // namespace stowage
