#pragma once

#include <span>
#include <vector>

#include "cluster/run.hpp"
#include "planner/state.hpp"
#include "planner/steps/interpreter.hpp"

namespace stowage {

/// Gathers the steps of one wave, making each on the state as it goes.
class WaveBuilder {
 public:
  explicit WaveBuilder(State& state) : state_(state), interpreter_(state), start_(interpreter_.mark()) {}

  /// Whether this wave has a move left for the pod, and for the node that it is on.
  bool can_spare(PodId pod) const;
  bool can_receive(NodeId node) const { return !interpreter_.allowance().is_full(node); }

  /// Here a Pending pod counts as a move too.
  bool is_full() const;

  /// Whether the pod's workload or budget can spare no more pods that move in its way.
  bool has_spared_all_like(PodId pod) const;

  /// Adds a move, if it is legal after those added so far. It starts first where it can, and an absent target
  /// is added with it. The pod must be in no earlier step of the wave.
  bool add(PodId pod, NodeId to);

  std::size_t size() const { return starts_.size(); }

  /// Ends the wave, and returns its steps: those added, less any that a later eviction made illegal. At least
  /// one remains if any was added.
  std::vector<PlanSteps::Step> finish();

  /// The new nodes that those steps need.
  std::span<const Step> additions() const { return additions_; }

 private:
  bool take(const Step& step);
  bool take_move(const Step& start);
  bool retake_all();

  State& state_;
  Interpreter interpreter_;
  Interpreter::Mark start_;
  std::vector<Step> additions_;
  std::vector<Step> starts_;
};

}  // namespace stowage
