#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "live/apply/controllers.hpp"

// The old pod of a move that starts first is *detached*: without its template hash, its ReplicaSet lets go of
// it and makes another, while its Services still select it. Its marks hold all that any later process needs
// to settle it. These throw ApiError.

namespace stowage {

/// Why the pod must not be detached now. Empty when it may be. All of the arguments must be fresh.
std::string objection_to_detaching(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec,
                                   const std::optional<DeploymentSpec>& deployment);

/// Detaches the pod if it has not changed since this view of it, or else says why not. It heeds no stop until
/// it knows which. `mark` is what the replacement will be given.
std::string detach(const PatientApi& api, const PodView& pod, const DeploymentSpec& deployment,
                   const std::string& plan_id, const std::string& mark);

enum class Settlement {
  gone,  ///< It had left already.
  evicted,
  handed_back,  ///< Its ReplicaSet has it again, and deletes the replacement.
  stuck,        ///< No ReplicaSet takes it, and it cannot be spared. It keeps its marks.
};

/// Evicts a marked pod if its Deployment serves without it, and otherwise hands it back.
Settlement settle(const PatientApi& api, const PodView& pod);

/// Those of the whole cluster that are not Terminating.
std::vector<PodView> marked_pods(const PatientApi& api);

struct SettledPod {
  PodView pod;
  Settlement settlement;
};

/// Settles every marked pod but those with these UIDs.
std::vector<SettledPod> settle_all(const PatientApi& api, const std::set<std::string>& spared = {});

/// A sentence for people.
std::string describe(const SettledPod& settled);

}  // namespace stowage
