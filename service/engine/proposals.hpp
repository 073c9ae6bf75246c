#pragma once

#include "service/engine/policy.hpp"
#include "service/store/store.hpp"

namespace stowage::service {

/// Plans of recovery, rebalancing and consolidation, from their making to their end.
class Proposals {
 public:
  /// Is told when a plan has been approved or rejected, has expired, or waits again.
  using Listener = std::function<void(const PlanRecord&, Time)>;

  Proposals(Store& store, const ServicePolicy& policy, Listener listener)
      : store_(store), policy_(policy), listener_(std::move(listener)) {}

  /// Returns its id, or 0 for one that repeats a waiting or rejected plan, or whose cluster is carrying out
  /// another. It keeps an expiry of its own if that is the sooner. A waiting plan of the same kind
  /// is obsolete with it.
  Id add(PlanRecord plan, Time now);

  /// The same, and then approves it if the policy says so.
  void propose(PlanRecord plan, Time now);

  PlanRecord get(Id id);

  /// The plan's revision as the caller saw it, if they say.
  using Seen = std::optional<int>;

  /// Each may be repeated, and throws Refusal for a plan that has gone another way or has changed unseen.
  /// Until its agent starts it, an approved plan can be rejected, or be made to wait again.
  /// With an approval, a waiting plan that moves any of the same pods is obsolete.
  PlanRecord approve(Id id, Time now, Seen seen = {}) { return decide(id, PlanState::approved, now, seen); }
  PlanRecord reject(Id id, Time now, Seen seen = {}) { return decide(id, PlanState::rejected, now, seen); }
  PlanRecord withdraw(Id id, Time now, Seen seen = {}) { return decide(id, PlanState::waiting, now, seen); }

  /// Has a plan expire for this reason, unless it has been started or has ended.
  void drop_as_obsolete(Id id, std::string_view why, Time now);

  /// Also withdraws an approved plan that its agent has not started in time.
  void expire(Time now);

  /// Has a plan expire now. One that has been started goes on, but its agent is asked to end it.
  void call_off(Id id, Time now);

  void settle(const WorkRecord& work, Time now);

 private:
  void drop_rivals_of(const PlanRecord& approved, Time now);
  bool take_back(const PlanRecord& plan);
  void move_to(PlanRecord& plan, PlanState state, Time now);
  PlanRecord decide(Id id, PlanState verdict, Time now, Seen seen);

  Store& store_;
  const ServicePolicy& policy_;
  Listener listener_;
};

}  // namespace stowage::service
