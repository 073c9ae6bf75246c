#pragma once

#include <optional>
#include <string>

#include "cluster/plan.hpp"
#include "live/apply/patient_api.hpp"
#include "live/apply/pod_mirror.hpp"

// Whether a pod's controller will replace it. Without the right to read a controller, they assume the worst.

namespace stowage {

/// A StatefulSet that starts its pods in order makes none while an earlier one is not Ready. Names the first
/// pod of `waves` that would therefore not come back. Earlier pods that those waves place are taken to be
/// Ready by then.
std::optional<std::string> pod_that_would_not_return(const PatientApi& api, const Snapshot& snapshot,
                                                     const std::vector<Wave>& waves);

/// Whether the ReplicaSet or StatefulSet of an evicted pod has since been scaled down or deleted.
bool wants_no_replacement(const PatientApi& api, const PodMirror& pods, const Move& move);

}  // namespace stowage
