#pragma once

#include "planner/state.hpp"

namespace stowage {

/// Puts Pending pods first, from the highest priority down, and otherwise keeps the order.
void sort_by_duty(const Problem& problem, std::vector<PodId>& pods);

/// Does what comes before any trade-off, with as few moves as it can find: clears the stuck pods that may be
/// cleared, places Pending pods from the highest priority down, and empties fatal nodes. It uses any node.
/// Among pods of one priority it takes the bulkiest first, or with `small_first` the smallest.
Layout do_duties(const Model& model, std::uint64_t seed, const Effort& effort, bool small_first);

}  // namespace stowage
