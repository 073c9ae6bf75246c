#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/field.hpp"
#include "formats/kubernetes/pod_object.hpp"

// What a pod's controller and its siblings say about it.

namespace stowage {

/// What a ReplicaSet or a StatefulSet asks for.
struct WorkloadSpec {
  std::pair<Timestamp, std::uint64_t> age;  ///< Of its copies, the newest counts.
  Resources requests;                       ///< Those of a new pod.
  bool names_a_node = false;                ///< Its pods do not pass through the scheduler.
  int first_ordinal = 0;
  int replicas = 0;
  bool deleted = false;
  std::string revision;  ///< Of the template from which a StatefulSet would make a new pod. May be empty.

  auto operator<=>(const WorkloadSpec&) const = default;
};

/// By the name that its pods have as their `workload`.
using WorkloadSpecs = std::map<std::string, WorkloadSpec, std::less<>>;

/// None for an object with no pod template.
std::optional<WorkloadSpec> read_workload_spec(Field object);

/// Marks the pods that would not come back as they are, those of a StatefulSet that lacks a member, and those
/// of a DaemonSet that serves from a pool of its own. `details` has an entry for each of the snapshot's pods.
void judge_by_workload(const WorkloadSpecs& specs, std::span<const PodDetails> details, Snapshot& snapshot);

}  // namespace stowage
