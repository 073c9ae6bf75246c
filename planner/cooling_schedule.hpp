#pragma once

#include "planner/moves/exchanges.hpp"

namespace stowage {

/// An annealing schedule, fitted to a state by sampling its exchanges.
class CoolingSchedule {
 public:
  /// `work` is about how much the annealing will get. Without `start_hot` the schedule stays cool enough to
  /// keep the state's structure. With it, the more work there is for each pod, the hotter it starts and the
  /// further it cools.
  CoolingSchedule(const State& state, Exchanges& exchanges, double scale, bool start_hot, double work);

  /// For progress from 0 to 1. It ends at 0.
  double temperature(double progress) const;

  /// The share of the sampled exchanges that found no room.
  double tightness() const { return tightness_; }

 private:
  double hottest_ = 0;
  double cooling_ = 0.05;
  double tightness_ = 0;
};

}  // namespace stowage
