#pragma once

#include <string>
#include <vector>

#include "apps/page/node_loads.hpp"
#include "cluster/run.hpp"

namespace stowage {

/// Packs plans for web/data/details.js. Plans of a front are often near copies, so each is stored as its
/// difference from the most alike of those already kept.
class PlanPacker {
 public:
  /// `room` is for all the parts together, in bytes.
  PlanPacker(std::size_t pods, std::size_t room) : pods_(pods), room_(room) {}

  /// The plan's part. Empty when there is no room for it, and later plans then do not depend on it.
  /// Of `named`, only the objectives, the new nodes, the purchase and the outages are read.
  std::string pack(int id, const PlanSteps& steps, const Plan& named, NodeLoads loads);

  /// What is left, in bytes.
  std::size_t room() const { return room_; }

  /// A plan in the form that others are compared with.
  struct Packed {
    int id = -1;
    int depth = 0;  ///< How many plans must be unpacked to read it.
    std::vector<PlanSteps::Step> steps;
    NodeLoads loads;
  };

 private:
  const Packed* most_alike(const Packed& plan) const;

  std::size_t pods_;
  std::size_t room_;
  std::vector<Packed> kept_;
};

}  // namespace stowage
