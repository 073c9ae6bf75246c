#pragma once

#include <vector>

#include "cluster/run.hpp"
#include "planner/state.hpp"
#include "planner/steps/interpreter.hpp"

namespace stowage {

/// Gathers the steps of one wave, making each on the state as it goes.
class WaveBuilder {
 public:
  explicit WaveBuilder(State& state) : state_(state), interpreter_(state), start_(interpreter_.mark()) {}

  /// Whether the pod's workload and budget can spare it in this wave.
  bool can_spare(PodId pod) const;

  /// Adds a step, if it is legal after those added so far. The pod must be in no earlier step of the wave.
  bool add(PodId pod, NodeId to);

  std::size_t size() const { return starts_.size(); }

  /// Ends the wave, and returns its steps: those added, less any that a later eviction made illegal. At least
  /// one remains if any was added.
  std::vector<PlanSteps::Step> finish();

 private:
  bool take(const Step& step);
  bool retake_all();

  State& state_;
  Interpreter interpreter_;
  Interpreter::Mark start_;
  std::vector<Step> starts_;
};

}  // namespace stowage
