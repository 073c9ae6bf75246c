#pragma once

#include <string>
#include <vector>

#include "live/apply/patient_api.hpp"
#include "live/apply/pod_view.hpp"

// What an apply does to a pod. Each names the pod's UID, so it never touches a namesake, and each takes a pod
// that has gone as done. They throw ApiError.

namespace stowage {

/// Empty when the pod is evicted. Otherwise why not yet: its budget is spent. Throws Halt when waiting cannot
/// help.
std::string evict(const PatientApi& api, const PodView& pod);

/// Has the scheduler try this node first. An empty one takes that back.
void nominate(const PatientApi& api, const PodView& pod, const std::string& node);

/// Removes our gate and no other, and sets our mark unless that is empty.
void ungate(const PatientApi& api, const PodView& pod, const std::string& mark = "");

/// Lists the pods that have no node, and ungates those that have our gate. Returns their names.
std::vector<std::string> ungate_all(const PatientApi& api);

/// Deletes a Terminating pod at once, finalizers and all.
void force_away(const PatientApi& api, const PodView& pod);

}  // namespace stowage
