#pragma once

#include "service/engine/policy.hpp"
#include "service/store/store.hpp"

namespace stowage::service {

/// Recovery and rebalancing plans, from their making to their end.
class Proposals {
 public:
  Proposals(Store& store, const ServicePolicy& policy) : store_(store), policy_(policy) {}

  /// Drops one that repeats a waiting or rejected plan, or whose cluster is carrying out another.
  void propose(PlanRecord plan, Time now);

  PlanRecord get(Id id);

  /// Either may be repeated. Each throws Refusal for a plan that has gone another way.
  PlanRecord approve(Id id, Time now);
  PlanRecord reject(Id id, Time now);

  /// Also withdraws an approved plan that its agent has not started in time.
  void expire(Time now);

  void settle(const WorkRecord& work);

 private:
  bool withdraw(const PlanRecord& plan);
  PlanRecord decide(Id id, PlanState verdict, Time now);

  Store& store_;
  const ServicePolicy& policy_;
};

}  // namespace stowage::service
