#pragma once

#include <span>
#include <string>

#include "cluster/run.hpp"

namespace stowage {

/// The pods, packed for web/data/roster.js. It has the UIDs of only those that `plans` move.
std::string roster_part(const Roster& roster, std::span<const PlanSteps> plans);

}  // namespace stowage
