#pragma once

#include <cstdint>

namespace stowage {

/// Dense ids. Those of pods and nodes are their positions in the snapshot.
using PodId = std::int32_t;
using NodeId = std::int32_t;
using ClassId = std::int32_t;

inline constexpr PodId no_pod = -1;
inline constexpr NodeId no_node = -1;

}  // namespace stowage
