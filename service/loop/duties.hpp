#pragma once

#include <optional>

#include "optimizer/optimize.hpp"
#include "service/loop/sightings.hpp"

// What cannot wait for a window: Pending pods that the scheduler has no place for, and pods on fatal nodes.

namespace stowage::service {

struct DutyTerms {
  const Condition& condition;
  const Sightings& sightings;
  Time pending_before;  ///< Pods that have been Pending only since then are left to an autoscaler.
  int most_moves = 0;   ///< Of pods that are not on fatal nodes.
};

struct Duties {
  std::optional<Plan> plan;          ///< It releases no node. None when there is nothing that we could do.
  std::string reason;                ///< Whom it is for.
  std::vector<std::string> waiting;  ///< The pods that need room, and are left to an autoscaler for now.
};

/// The snapshot is changed on the way, and put back as it was.
Duties find_duties(Snapshot& snapshot, const Settings& settings, const DutyTerms& terms,
                   const RunControl& control);

/// Placing a Pending pod is no move.
int count_moves(const Plan& plan);

}  // namespace stowage::service
