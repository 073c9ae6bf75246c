#pragma once

#include <set>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "cluster/snapshot.hpp"
#include "live/apply/patient_api.hpp"

// Whether a node is ready for pods, or free of them. Both are read directly from the API server, and throw
// ApiError.

namespace stowage {

/// What a new node still lacks, for people. A part is empty when nothing of that kind is lacking.
struct NodeLack {
  std::string needed;    ///< Without it, the node is of no use.
  std::string promised;  ///< A taint or a device by which it differs from the plan's. That may be for good.
  std::string daemon;    ///< A DaemonSet that has made no pod for it, and may never do so.
  bool is_crowded = false;  ///< What is needed is a DaemonSet's pod for which the scheduler finds no room.
};

/// The DaemonSets that a new node should get. One whose pod is not Ready elsewhere is not waited for.
struct ExpectedDaemons {
  ExpectedDaemons(const Snapshot& snapshot, const Node& promised);

  std::set<std::string> working;
  std::set<std::string> broken;
};

NodeLack lack_of(const PatientApi& api, const nlohmann::json& node, const Node& promised,
                 const ExpectedDaemons& daemons);

/// Names a pod that is on the node or nominated to it, and would not simply go with it. Empty when there is
/// none. The snapshot tells which pods are bound to their nodes, beside those of DaemonSets.
std::string occupant_of(const PatientApi& api, const std::string& node, const Snapshot& snapshot);

}  // namespace stowage
