#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"
#include "optimizer/prospect.hpp"

// What `optimize` and `backtest` say where holds block most of the saving.

namespace stowage {

struct ProfileAdvice {
  double today = 0;     ///< The price.
  double cheapest = 0;  ///< The price of the cheapest plan under the settings in force.
  bool relative_prices = false;
  std::optional<Prospect> prospect;
  bool lacks_deployments = false;  ///< They would let pods that hold nodes start first.
};

/// How much of a command's time limit to keep back for finding the prospect. None when it would take too
/// much.
std::optional<std::chrono::steady_clock::duration> time_for_advice(
    const Snapshot& snapshot, const Settings& settings, std::optional<std::chrono::duration<double>> limit);

/// The advice for a search that met `blockers`. Without `plans`, it looks for no prospect, and is instant.
ProfileAdvice advise_profile(const Snapshot& snapshot, const Settings& settings,
                             std::span<const Blocker> blockers, ProfileAdvice prices, bool plans = true);

/// Adds nothing where there is no advice.
void add_advice(Page& page, const ProfileAdvice& advice);

/// Adds the members `profile_prospect` and `lacks_deployments` to an object.
void add_advice(Json& json, const ProfileAdvice& advice);

}  // namespace stowage
