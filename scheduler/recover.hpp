#pragma once

#include <string>
#include <vector>

#include "scheduler/scheduling.hpp"

namespace stowage {

/// What has failed. With no node and no pod named, that is the fatal nodes and the pods that have Failed.
struct Failures {
  std::vector<std::string> nodes;  ///< They take no pod, whatever their state.
  std::vector<std::string> pods;   ///< Running, Pending, Terminating or Failed.
  bool share_nodes = false;        ///< A replacement may join a sibling when no other node takes it.
};

struct Replacement {
  std::string pod;
  std::string from;             ///< Empty for a Pending pod.
  std::string to;               ///< Empty when it has no place.
  bool beside_sibling = false;  ///< `to` holds another replica of its workload.

  std::string refusal;  ///< Why it was not tried at all, such as a hold.
  std::vector<Obstacle> obstacles;
};

struct Recovered : Scheduled {
  std::vector<Replacement> replacements;  ///< Sorted by name.
};

/// Assigns the replacements of failed pods round-robin over the nodes that hold no replica of their workload.
/// Throws InputError, also for a name that the snapshot lacks.
Recovered recover(const Snapshot& snapshot, const Settings& settings, const Failures& failures = {},
                  const SchedulerControl& control = {});

}  // namespace stowage
