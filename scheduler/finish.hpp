#pragma once

#include <optional>
#include <vector>

#include "scheduler/scheduling.hpp"
#include "scheduler/simulator.hpp"

namespace stowage {

/// Whether a plan comes before `Settings::survive` and `Settings::growth`, as placing and recovering pods do.
enum class Urgency { comes_first, can_wait };

/// Turns a simulator's moves into a plan of few waves for `snapshot`, which lacks the pods of `creates`. None
/// when the verifier refuses it.
std::optional<Scheduled> finish(const Snapshot& snapshot, const Model& model, Simulator& simulator,
                                std::vector<Creation> creates, const Extensions* extensions,
                                Urgency urgency = Urgency::comes_first);

/// Calls `attempt(careful)`, which returns an optional, first without care: a move that unsettles a rule is
/// often made good by the next, as when a pod follows the one that it needs.
template <typename Attempt>
auto boldly_then_carefully(Attempt attempt) {
  auto result = attempt(false);
  return result ? std::move(*result) : attempt(true).value();
}

}  // namespace stowage
