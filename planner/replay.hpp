#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "planner/outcome.hpp"
#include "planner/verify.hpp"
#include "planner/waves/quotas.hpp"

namespace stowage {

/// Carries a plan out on a fresh state, step by step, under every rule. It shares no counter with any search.
/// Call `clear`, then `wave` for each wave, then `release`; stop at the first violation.
class Replay {
 public:
  explicit Replay(const Model& model);

  NodeId node_of(PodId pod) const { return state_.placement().node_of(pod); }

  std::optional<Violation> clear(std::span<const PodId> pods);
  std::optional<Violation> wave(std::span<const PlanSteps::Step> steps);
  std::optional<Violation> release(std::span<const NodeId> nodes);

  /// All three in turn.
  std::optional<Violation> whole(const PlanSteps& steps);

  /// The plan's scores, once it has been replayed to its end.
  Outcome outcome() const { return conclude(model_, state_.placement(), done_.cleanup, done_.waves); }

 private:
  std::optional<Violation> check_eviction(PodId id, NodeId to, Quotas& quotas) const;

  const Model& model_;
  State state_;
  PlanSteps done_;
  std::vector<int> last_wave_;  ///< By pod: the last wave that moved it.
};

/// As `verify`, on a model whose snapshot has just the pods that the plan creates, beside its own.
Verdict verify_on(const Model& model, const Plan& plan);

}  // namespace stowage
