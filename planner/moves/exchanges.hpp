#pragma once

#include <array>
#include <span>
#include <vector>

#include "planner/random.hpp"
#include "planner/state.hpp"

namespace stowage {

/// Proposes the moves of one or two pods: relocate, swap, and go home. There must be a pod to draw.
class Exchanges {
 public:
  /// It draws from the movable pods that have a node now.
  Exchanges(const State& state, Random& random);

  std::size_t pod_count() const { return pods_.size(); }

  /// A random pod, more often a bulky one.
  PodId draw_pod() { return pods_[draw_rank()]; }

  /// A random exchange, with `pod` unset when the draw came to nothing.
  Exchange draw() { return draw_for(draw_rank()); }

  /// A few plausible exchanges, valid until the next call. Making one may leave the later ones stale. On a
  /// large cluster a trial mostly waits for memory, and these have their curves fetched together.
  std::span<const Exchange> draw_several();

  /// Looks for the pods that would gain by a move if there were room. Half of the draws are then theirs.
  void find_restless();

 private:
  int draw_rank();
  Exchange draw_for(int rank);

  const State& state_;
  const Placement& placement_;
  Random& random_;
  std::vector<PodId> pods_;    ///< From the bulkiest down.
  std::vector<int> restless_;  ///< Ranks.
  std::array<Exchange, 16> batch_;
};

}  // namespace stowage
