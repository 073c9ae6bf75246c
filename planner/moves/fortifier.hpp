#pragma once

#include "planner/moves/packer.hpp"
#include "planner/resilience.hpp"

namespace stowage {

/// The moves that leave room for the pods of a lost node or zone, and for growth.
class Fortifier {
 public:
  Fortifier(State& state, Packer& packer, Random& random) : state_(state), packer_(packer), random_(random) {}

  /// Moves pods while that helps. True once nothing is short.
  bool rearrange(Shortfall& shortfall, Meter& meter);

  /// The same, and keeps more nodes where it does not.
  bool fortify(Meter& meter);

 private:
  bool take_out_of_harm(PodId pod, const Shortfall& shortfall);
  bool clear_a_refuge(PodId pod, const Shortfall& shortfall);
  bool put_elsewhere(PodId pod, std::span<const NodeId> barred);

  State& state_;
  Packer& packer_;
  Random& random_;
};

}  // namespace stowage
