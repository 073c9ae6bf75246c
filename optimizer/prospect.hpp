#pragma once

#include <optional>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// A verified plan that a short search found. A full run may do better.
struct Prospect {
  double price = 0;
  int moves = 0;
  int outages = 0;
};

/// What `--profile production` would reach, where that at least doubles the saving of a run whose cheapest
/// plan has `cheapest_price`. None when the settings already lift all that the profile does.
std::optional<Prospect> profile_prospect(const Snapshot& snapshot, const Settings& settings,
                                         double cheapest_price);

}  // namespace stowage
