#pragma once

#include <string>
#include <vector>

#include "live/apply/patient_api.hpp"
#include "live/apply/pod_view.hpp"

// What an apply does to a pod. Each names the pod's UID, so it never touches a namesake, and each takes a pod
// that has gone as done. They throw ApiError.

namespace stowage {

struct EvictionReply {
  enum class Result {
    accepted,
    gone,        ///< It had left already.
    refused,     ///< For now: by a budget, or by an admission webhook such as OpenKruise's.
    unanswered,  ///< It may have taken effect, or may yet.
  };

  Result result;
  std::string message;
};

/// Asks once, since only a fresh look can tell that asking again is safe. That look must also have shown the
/// pod: a wrong UID is refused, but spends the budget for minutes. Throws Halt when waiting cannot help.
EvictionReply evict(const KubeClient& client, const PodView& pod);

/// Has the scheduler try this node first. An empty one takes that back.
void nominate(const PatientApi& api, const PodView& pod, const std::string& node);

/// Removes our gate and no other, and sets our mark unless that is empty.
void ungate(const PatientApi& api, const PodView& pod, const std::string& mark = "");

/// Sends these fields of its metadata as a strategic merge patch.
void patch_pod_metadata(const PatientApi& api, const PodView& pod, nlohmann::json metadata);

/// Lists the pods that have no node, and ungates those that have our gate. Returns their names.
std::vector<std::string> ungate_all(const PatientApi& api);

/// Deletes a Terminating pod at once, finalizers and all.
void force_away(const PatientApi& api, const PodView& pod);

}  // namespace stowage
