#pragma once

#include <span>
#include <string>
#include <vector>

#include "cluster/job.hpp"
#include "scheduler/scheduling.hpp"

namespace stowage {

struct JobResult {
  std::string job;
  std::string queue;  ///< Its path. Empty when there are no queues.
  int replicas = 0;   ///< As asked for.
  int existing = 0;   ///< In the snapshot already.
  int placed = 0;

  int nodes = 0;          ///< Those that the placed replicas are on.
  int zones = 0;          ///< Of those nodes, where known.
  std::string partition;  ///< Empty for the default one.
  bool borrowed = false;  ///< The partition lends it idle room.

  std::string refusal;              ///< Why it was not tried at all.
  int room_for = 0;                 ///< Of a gang that waits: the replicas that would fit.
  std::vector<Obstacle> obstacles;  ///< Why its next replica has no place.

  int waiting() const { return replicas - existing - placed; }
};

struct Placed : Scheduled {
  std::vector<JobResult> jobs;  ///< In the order given.
};

/// Assigns each job's replicas round-robin over the nodes that would take them, under the partitions and
/// queues of the settings. It moves no pod, and leaves the snapshot's own Pending pods alone. Throws
/// InputError.
Placed place(const Snapshot& snapshot, const Settings& settings, std::span<const Job> jobs,
             const SchedulerControl& control = {});

}  // namespace stowage
