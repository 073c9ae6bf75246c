#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"
#include "live/apply/patient_api.hpp"
#include "live/apply/pod_mirror.hpp"

// What a pod's controller wants. Of one that cannot be read nothing is known, and the worst is assumed.

namespace stowage {

struct ControllerSpec {
  bool deleted = false;
  std::optional<int> replicas;
  std::optional<int> family_replicas;  ///< The Deployment's, if there is one above it.
  std::string selector;                ///< Labels that all pods of the family have, as a query.
  Seconds min_ready{0};                ///< How long a new pod must stay Ready before it counts.
  std::string owner_uid;               ///< Of its own controller.

  // A StatefulSet's.
  bool starts_in_order = true;
  int first_ordinal = 0;
  std::vector<std::pair<int, int>> skipped_ordinals;  ///< OpenKruise's, as closed ranges.

  bool skips(int ordinal) const;
};

struct DeploymentSpec {
  bool deleted = false;
  std::string uid;
  int replicas = 0;
  int available = 0;
  bool surges = false;  ///< It lets a new pod run beside an old one.
  Seconds min_ready{0};
};

/// Throws ApiError.
ControllerSpec read_controller(const PatientApi& api, const PodView& pod);

/// None when the pod has none, or it may not be read. Throws ApiError.
std::optional<DeploymentSpec> read_deployment(const PatientApi& api, const PodView& pod);

/// The pods that its controller counts.
int members_of_workload(const PodMirror& pods, const std::string& workload);

/// Whether the replacements of a workload's pods have the same names.
bool keeps_pod_names(const std::string& workload);

/// Asks the pod's controller, under the apiVersion that the pod gives for it, and then lists the pod's family
/// afresh into the mirror. `pod` must not point into the mirror. Throws ApiError.
ControllerSpec refresh_family(const PatientApi& api, PodMirror& pods, const PodView& pod);

/// The evidence, for people, that the controller of a pod that has left wants no other in its place. Both
/// `spec` and the mirror must have been read since it left.
std::optional<std::string> why_not_replaced(const ControllerSpec& spec, const PodMirror& pods,
                                            const Move& move);

/// A StatefulSet that starts its pods in order makes none while an earlier one is not Ready. Names the first
/// pod of `waves` that would therefore not come back. Earlier pods that those waves place are taken to be
/// Ready by then.
std::optional<std::string> pod_that_would_not_return(const PatientApi& api, const Snapshot& snapshot,
                                                     const std::vector<Wave>& waves);

}  // namespace stowage
