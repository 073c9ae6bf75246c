#pragma once

#include <algorithm>

#include "service/loop/windows.hpp"

namespace stowage::service {

/// The greater of the two.
struct MoveBudget {
  int moves = 100;
  double share = 1;  ///< Of the pods, but for those of DaemonSets.

  int of(std::ptrdiff_t pods) const {
    return std::max(moves, static_cast<int>(share * static_cast<double>(pods)));
  }
};

/// What keeps a loop calm. docs/operate.md describes each field.
struct LoopPolicy {
  bool only_advises = false;
  Seconds interval = std::chrono::minutes(5);

  std::optional<double> min_saving;  ///< Of the price. Without one, `choose.steady.margin`, or else 2%.
  Windows windows;
  MoveBudget moves_a_day;
  Seconds cooldown = std::chrono::hours(1);
  Seconds node_cooldown = std::chrono::minutes(30);
  Seconds look_ahead = std::chrono::hours(24);
  std::optional<Seconds> pending_grace;  ///< Without one, 10 minutes beside an autoscaler, and else none.

  double max_growth = 1;  ///< Of the price, over its usual highest, by nodes for duties.

  int threads = 0;  ///< 0 uses every core.
};

}  // namespace stowage::service
