#pragma once

#include "planner/state.hpp"

namespace stowage {

/// Deals each class's places out again among its pods, so that as many as can stay at home, and the others
/// stay in their zone. Every node ends with the same count of each class as before.
void rematch(const Problem& problem, Layout& layout);

}  // namespace stowage
