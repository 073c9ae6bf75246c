#pragma once

#include "planner/moves/exchanges.hpp"
#include "planner/moves/fortifier.hpp"
#include "planner/moves/packer.hpp"
#include "planner/moves/reshaper.hpp"

namespace stowage {

/// Lowers the cost of a legal, settled state, and keeps it so. Pods that have no node are left without.
class LocalSearch {
 public:
  /// `scale` is what a typical move costs: see `scale_of`.
  LocalSearch(State& state, std::uint64_t seed, double scale);

  Reshaper& reshaper() { return reshaper_; }

  /// Simulated annealing over all the moves, until the meter is spent. It ends at the best state that it
  /// noted.
  /// `start_hot` suits costs that put no price on moves.
  void anneal(Meter& meter, bool start_hot);

  /// Makes the best of a sample of moves, if any lowers the cost.
  bool step(const Meter& meter);

  /// Makes the state one that survives what the settings ask, which the other moves heed only in sum. It then
  /// lowers the cost until the meter is spent, by changes that keep it so. False when it could not.
  bool secure(Meter& meter);

 private:
  void try_exchanges(Work work, double temperature);
  void try_for_gain(int turn, const Meter& meter);
  void exchange_for(Work work, double temperature);
  double threshold(double temperature);

  State& state_;
  Random random_;
  double scale_;
  Packer packer_;
  Reshaper reshaper_;
  Exchanges exchanges_;
  Fortifier fortifier_;
};

}  // namespace stowage
