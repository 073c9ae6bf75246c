#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace stowage {

/// The annotation that ties a replacement to its move, so that a later process can tell how far an apply
/// came.
inline constexpr std::string_view move_mark = "stowage/move";

// The marks of a detached pod: a label that holds the plan's id, and annotations that hold the name of its
// ReplicaSet and the `move_mark` of its replacement.
inline constexpr std::string_view detached_label = "stowage/detached";
inline constexpr std::string_view detached_from_mark = "stowage/detached-from";
inline constexpr std::string_view detached_for_mark = "stowage/detached-for";

/// What the executor needs to know of a live pod. A detached one keeps its workload and its family.
struct PodView {
  std::string uid;
  std::string name;           ///< "namespace/name".
  std::string workload;       ///< "namespace/Kind/name", or empty.
  std::string deployment;     ///< The same for the Deployment or Rollout above its ReplicaSet, or empty.
  std::string owner_version;  ///< The apiVersion of its controller.
  std::string node;
  std::string nominated;
  std::string mark;
  std::string detached_for;  ///< Empty unless it has the marks of a detached pod.
  std::string version;
  std::string created;        ///< These times sort as text.
  std::string unschedulable;  ///< The scheduler's message, if it has found no node.
  bool gated = false;         ///< By us.
  bool detached = false;      ///< It has those marks, and lacks its template hash.
  bool terminating = false;
  bool ready = false;
  bool succeeded = false;
  bool failed = false;

  bool alive() const { return !terminating && !succeeded && !failed; }
  bool serving() const { return ready && alive(); }

  /// What it is a replica of: its Deployment, or else its controller, or else its own name.
  const std::string& family() const {
    return !deployment.empty() ? deployment : workload.empty() ? name : workload;
  }
};

PodView view_of(const nlohmann::json& pod);

}  // namespace stowage
