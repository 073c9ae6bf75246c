#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

enum class Grade { healthy, warning, fatal };

constexpr std::string_view name_of(Grade grade) {
  return std::array<std::string_view, 3>{"healthy", "warning", "fatal"}[static_cast<int>(grade)];
}

struct NodeHealth {
  double probability = 1;  ///< Of staying normal.
  Grade grade = Grade::healthy;
};

/// Each node's health. A term of the model reads the node's own signal of that name, or else one of those
/// that the snapshot gives: not_ready, problems, restarts and stuck_pods. Throws InputError when it is
/// neither.
std::vector<NodeHealth> assess_nodes(const Snapshot& snapshot, const Settings& settings);

Grade grade_cluster(const Snapshot& snapshot, const HealthSettings& settings,
                    std::span<const NodeHealth> nodes);

}  // namespace stowage
