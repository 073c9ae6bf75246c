#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/placement.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// One for each hold on the pod.
std::vector<Cause> holds_as_causes(const Problem& problem, PodId id);

/// All that keeps any plan from releasing the node, room apart. `start` is the snapshot's placement.
std::vector<Cause> causes_keeping(const Placement& start, NodeId id);

/// The word for `--allow` that lifts the cause. Empty when there is none.
std::string_view allowance_for(const Cause& cause);

/// The settings with those causes allowed. None unless `--allow` can lift them all.
std::optional<Settings> allowing(Settings settings, std::span<const Cause> causes);

/// Sorted, and each once.
std::vector<std::string> reasons_of(std::span<const Cause> causes);

}  // namespace stowage
