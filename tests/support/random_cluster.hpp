#pragma once

#include <cstdint>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage::testing {

struct Scenario {
  Snapshot snapshot;
  Settings settings;
};

/// A cluster that draws on every rule, hold, wish and limit, with some rules already broken. It has 3 to 12
/// nodes, but for every eighth seed over 48, where counters change their layout.
Scenario random_cluster(std::uint64_t seed);

/// The same with Deployments that may start first, quotas, volumes on the node's disk and random guard rails.
/// It need not survive a loss.
Scenario guarded_cluster(std::uint64_t seed);

/// Adds a catalog of a few types, some dearer than the nodes that it has and some cheaper, and at times a
/// limit on their number.
Scenario with_a_catalog(Scenario scenario, std::uint64_t seed);

/// At most 4 nodes and 6 pods, under only those rules for which a wave of several moves can do nothing that
/// single moves cannot.
Scenario tiny_cluster(std::uint64_t seed);

/// How many seeds a property test tries: `usual`, times the environment's STOWAGE_SEED_FACTOR if it is set.
int seeds(int usual);

}  // namespace stowage::testing
