#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>

#include "live/apply.hpp"
#include "live/apply/patient_api.hpp"

// The kinds of Halt after which the cluster is sound, so that a repair or a later apply can carry on.

namespace stowage {

/// What remains of the plan does not hold on the cluster.
struct Outdated : Halt {
  using Halt::Halt;
};

/// Some workloads could not be moved, and are as they were.
struct Setback : Halt {
  using Reasons = std::map<std::string, std::string>;  ///< By family.

  Setback(const std::string& message, Reasons why) : Halt(message), reasons(std::move(why)) {}

  Reasons reasons;
};

struct DeadlineReached : Halt {
  DeadlineReached() : Halt("the deadline leaves no time for the rest") {}
};

inline bool is_past_deadline(const ApplyOptions& options, Seconds ahead = Seconds(0)) {
  return options.deadline && std::chrono::system_clock::now() + ahead >= *options.deadline;
}

}  // namespace stowage
