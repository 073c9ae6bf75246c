#pragma once

#include <vector>

#include "models/rules/reserve.hpp"

namespace stowage {

/// What the kept nodes must supply for the queues' maxima, whatever becomes of the pods that could change
/// partition. Their `column` is not set.
std::vector<ReserveNeed> queue_needs(const Placement& start);

}  // namespace stowage
