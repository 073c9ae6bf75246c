#pragma once

#include "live/apply.hpp"

namespace stowage {

/// As `abort_apply`, but it lifts only the cordons of the plan with this id. An empty id stands for all.
AbortReport abort_plan(const ApplyOptions& options, const std::string& plan_id);

}  // namespace stowage
