#pragma once

#include <memory>

#include "benchmarks/simulated_week/world.hpp"
#include "service/loop/loop_policy.hpp"

namespace stowage::week {

/// What consolidates the cluster.
class Keeper {
 public:
  struct Tally {
    int actions = 0;
    int evictions = 0;
    int outages = 0;  ///< Each time that a workload was taken down.
    int searches = 0;
    int stops = 0;  ///< Each time that it needed an operator.
  };

  virtual ~Keeper() = default;

  /// Is called every five minutes.
  virtual void tend(World& world) = 0;

  Tally tally;
};

/// The Karpenter-like baseline, with the whole catalog. Like the real one, it evicts sole replicas and Jobs.
std::unique_ptr<Keeper> like_karpenter(bool orders_by_price);

/// The decisions of `stowage operate --yes`. Each plan must pass the verifier.
std::unique_ptr<Keeper> like_operate(service::LoopPolicy policy, Settings settings);

}  // namespace stowage::week
