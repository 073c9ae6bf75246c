#pragma once

#include "service/engine/policy.hpp"
#include "service/store/store.hpp"

namespace stowage::service {

/// Plans of recovery, rebalancing and consolidation, from their making to their end.
class Proposals {
 public:
  /// Is told when a plan has been approved, rejected or has expired.
  using Listener = std::function<void(const PlanRecord&, Time)>;

  Proposals(Store& store, const ServicePolicy& policy, Listener listener)
      : store_(store), policy_(policy), listener_(std::move(listener)) {}

  /// Returns its id, or 0 for one that repeats a waiting or rejected plan, or whose cluster is carrying out
  /// another. It keeps an expiry of its own if that is the sooner.
  Id add(PlanRecord plan, Time now);

  /// The same, and then approves it if the policy says so.
  void propose(PlanRecord plan, Time now);

  PlanRecord get(Id id);

  /// Either may be repeated. Each throws Refusal for a plan that has gone another way.
  PlanRecord approve(Id id, Time now);
  PlanRecord reject(Id id, Time now);

  /// Also withdraws an approved plan that its agent has not started in time.
  void expire(Time now);

  /// Has a plan expire now. One that has been started goes on, but its agent is asked to end it.
  void call_off(Id id, Time now);

  void settle(const WorkRecord& work);

 private:
  bool withdraw(const PlanRecord& plan);
  void end_as(PlanRecord& plan, PlanState state, Time now);
  PlanRecord decide(Id id, PlanState verdict, Time now);

  Store& store_;
  const ServicePolicy& policy_;
  Listener listener_;
};

}  // namespace stowage::service
