#include "service/engine/proposals.hpp"

#include <fmt/format.h>

#include "service/refusal.hpp"

namespace stowage::service {

void Proposals::propose(PlanRecord plan, Time now) {
  if (store_.has_plan_in_the_way(plan.cluster, plan.steps, now)) return;
  plan.created = now;
  plan.expires = now + policy_.plan_expiry;
  const Id id = store_.add_plan(plan);
  if (policy_.auto_apply) approve(id, now);
}

PlanRecord Proposals::get(Id id) {
  std::optional<PlanRecord> plan = store_.plan(id);
  if (!plan) throw Refusal(Refusal::not_found, fmt::format("there is no plan {}", id));
  return std::move(*plan);
}

PlanRecord Proposals::decide(Id id, PlanState verdict, Time now) {
  PlanRecord plan = get(id);
  if (plan.state == verdict) return plan;
  if (plan.state == PlanState::waiting && now >= plan.expires) plan.state = PlanState::expired;
  const bool withdrawn = plan.state == PlanState::approved && withdraw(plan);
  if (plan.state != PlanState::waiting && !withdrawn)
    throw Refusal(Refusal::conflict, fmt::format("plan {} is no longer waiting: it is {}", id,
                                                 plan_states.at(static_cast<int>(plan.state))));
  plan.state = verdict;
  store_.update(plan);
  if (verdict == PlanState::approved)
    store_.add_work({.cluster = plan.cluster, .proposal = id, .plan = plan.plan});
  return plan;
}

PlanRecord Proposals::approve(Id id, Time now) { return decide(id, PlanState::approved, now); }

PlanRecord Proposals::reject(Id id, Time now) { return decide(id, PlanState::rejected, now); }

void Proposals::expire(Time now) {
  for (PlanRecord& plan : store_.plans_expiring(PlanState::waiting, now)) {
    plan.state = PlanState::expired;
    store_.update(plan);
  }
  for (PlanRecord& plan : store_.plans_expiring(PlanState::approved, now)) {
    if (!withdraw(plan)) continue;
    plan.state = PlanState::expired;
    store_.update(plan);
  }
}

/// False when its agent has started it.
bool Proposals::withdraw(const PlanRecord& plan) {
  for (WorkRecord& work : store_.unfinished_work(plan.cluster)) {
    if (work.proposal != plan.id || work.state != WorkState::assigned) continue;
    work.cancelled = true;
    store_.update(work);
    return true;
  }
  return false;
}

void Proposals::settle(const WorkRecord& work) {
  if (!is_finished(work.state)) return;
  PlanRecord plan = get(work.proposal);
  if (plan.state != PlanState::approved && work.state == WorkState::cancelled) return;
  plan.state = work.state == WorkState::succeeded ? PlanState::applied : PlanState::failed;
  plan.reason = work.reason;
  store_.update(plan);
}

}  // namespace stowage::service
