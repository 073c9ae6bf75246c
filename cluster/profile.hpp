#pragma once

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "cluster/traits.hpp"

namespace stowage {

/// `settings` with what `--profile production` sets for such a cluster.
inline Settings with_production_profile(Settings settings, const Traits& traits) {
  settings.survive = Survive::node;
  settings.waves.moves = 10;
  settings.choose.strategy = steady_strategy;
  if (traits.migrates) {
    settings.live_migration = true;
    settings.allow.holds.insert(Hold::sole_replica);
    settings.waves.moves_per_node = 2;
  } else {
    settings.allow.start_first = true;
    settings.allow.holds.insert(Hold::empty_dir);
  }
  return settings;
}

}  // namespace stowage
