#pragma once

#include <vector>

#include "planner/bounds/fluid.hpp"

namespace stowage {

/// The pods that ask for at least some amount of one resource, counted whole. Each needs a slot of that size
/// on one node, so a cluster whose free room is scattered must move smaller pods out of their way.
struct BulkyPods {
  struct Slots {
    int free = 0;          ///< While the node's smaller pods stay.
    int more = 0;          ///< If those go.
    double evictions = 0;  ///< The least that each of `more` takes.
  };

  int count = 0;
  std::vector<Slots> slots;  ///< By node. Empty when no size of pod is short of slots.
};

/// Of the resources and amounts for which slots are scarce, it takes those whose pods fill the most room.
BulkyPods bulky_pods_of(const Problem& problem, const Fluid& fluid);

}  // namespace stowage
