#pragma once

#include <vector>

#include "sizing/advice.hpp"

namespace stowage {

/// Gives each workload its saving, and sorts them as SizingAdvice has them.
void estimate_savings(const Snapshot& snapshot, const Settings& settings,
                      std::vector<WorkloadAdvice>& workloads);

/// The workloads whose pods change in size, in the advice's order.
std::vector<SizingWorth::Gain> gains_of(const SizingAdvice& advice);

}  // namespace stowage
