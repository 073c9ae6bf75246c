#pragma once

#include <vector>

#include "planner/random.hpp"
#include "planner/state.hpp"

namespace stowage {

/// Proposes the moves of one or two pods: relocate, swap, and go home.
class Exchanges {
 public:
  /// It draws from the movable pods that have a node now.
  Exchanges(const State& state, Random& random);

  std::size_t pod_count() const { return pods_.size(); }

  /// A random exchange, with `pod` unset when the draw came to nothing. There must be a pod to draw.
  Exchange draw();

 private:
  const Placement& placement_;
  Random& random_;
  std::vector<PodId> pods_;  ///< From the bulkiest down.
};

}  // namespace stowage
