#pragma once

#include <vector>

#include "models/placement.hpp"

namespace stowage {

/// A problem with its pods made divisible: any share of a commodity may go to any group of nodes that one of
/// its pods could go to. Only room and the fixed rules remain, so whatever is legal in the problem is legal
/// here.
struct Fluid {
  /// A resource's requests, or its load in one period. Amounts are in typical pods.
  struct Dimension {
    std::vector<int> columns;  ///< Resources of which no node has two share a dimension.
    int period = -1;           ///< -1 for requests.
    double heat = 0;           ///< What a whole node's worth of load above the knee would add to occupancy.
  };

  struct Host {
    int group = 0;
    int copies = 1;                 ///< How many such nodes may be kept.
    bool forced = false;            ///< It cannot be released.
    std::vector<PodId> natives;     ///< The pods that flow, and may stay here without a move.
    std::vector<double> room;       ///< By dimension, beside the pods that cannot move.
    std::vector<double> cool_room;  ///< The part of that which lies under the knee.
    std::vector<double> capacity;
  };

  struct Commodity {
    int pods = 0;
    std::vector<double> demand;  ///< By dimension, of all its pods.
    std::vector<int> groups;     ///< Where it may go.
  };

  /// Nodes come whole, so the pods that can go only to these groups need at least so many of them.
  struct Cover {
    std::vector<int> groups;
    int nodes = 0;
  };

  std::vector<Dimension> dimensions;
  std::vector<std::vector<double>> demand;  ///< By class and dimension, of one pod.
  std::vector<int> flowing;                 ///< By class: how many of its pods flow.
  std::vector<Host> hosts;                  ///< By node.
  int rescued = 0;                          ///< Pods that flow, and whose home is fatal.
  int groups = 0;
  std::vector<Cover> covers;

  /// Pods of one shape and reach, or where those would be too many, of about one shape.
  std::vector<Commodity> blended;

  /// The same while no shapes had to be blended. Otherwise each dimension flows apart, since a blend would be
  /// held to proportions that real pods are not.
  std::vector<Commodity> safe;
};

/// Divides the movable pods that have a node in `placement`, other than a fatal one. Each absent node
/// stands for `copies` of its kind.
Fluid fluid_of(const Placement& snapshot, const Placement& placement, int copies);

/// Fills the groups, the covers and the commodities from the rest.
void add_commodities(const Problem& problem, Fluid& fluid);

}  // namespace stowage
