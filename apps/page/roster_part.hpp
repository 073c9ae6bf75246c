#pragma once

#include <span>
#include <string>

#include "cluster/run.hpp"

namespace stowage {

/// The pods, packed for web/data/roster.js. It has the names and UIDs of only those that `plans` need.
std::string roster_part(const Roster& roster, std::span<const PlanSteps> plans);

}  // namespace stowage
