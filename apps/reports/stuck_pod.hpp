#pragma once

#include <cstdint>
#include <string_view>

#include "planner/inspect.hpp"

namespace stowage {

/// What reports say of a stuck pod, beyond its own fields.
struct StuckPodFacts {
  const Pod& pod;
  std::string_view cause;    ///< "dead-node", "finalizer" or "overdue".
  std::int64_t age_seconds;  ///< From the request to delete it until the snapshot.
  Resources held;            ///< On its node, without its slot in "pods".
};

StuckPodFacts facts_of(const Snapshot& snapshot, const Inspection::StuckPod& stuck);

}  // namespace stowage
