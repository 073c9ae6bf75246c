#include "service/engine/proposals.hpp"

#include <fmt/format.h>

#include "service/refusal.hpp"

namespace stowage::service {

Id Proposals::add(PlanRecord plan, Time now) {
  if (store_.has_plan_in_the_way(plan.cluster, plan.steps, now)) return 0;
  plan.created = now;
  if (plan.expires == Time() || plan.expires > now + policy_.plan_expiry)
    plan.expires = now + policy_.plan_expiry;
  return store_.add_plan(plan);
}

void Proposals::propose(PlanRecord plan, Time now) {
  const Id id = add(std::move(plan), now);
  if (id != 0 && policy_.auto_apply) approve(id, now);
}

void Proposals::end_as(PlanRecord& plan, PlanState state, Time now) {
  plan.state = state;
  store_.update(plan);
  listener_(plan, now);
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
  end_as(plan, verdict, now);
  if (verdict == PlanState::approved)
    store_.add_work({.cluster = plan.cluster, .proposal = id, .plan = plan.plan});
  return plan;
}

PlanRecord Proposals::approve(Id id, Time now) { return decide(id, PlanState::approved, now); }

PlanRecord Proposals::reject(Id id, Time now) { return decide(id, PlanState::rejected, now); }

void Proposals::expire(Time now) {
  for (PlanRecord& plan : store_.plans_expiring(PlanState::waiting, now))
    end_as(plan, PlanState::expired, now);
  for (PlanRecord& plan : store_.plans_expiring(PlanState::approved, now)) {
    if (withdraw(plan)) end_as(plan, PlanState::expired, now);
  }
}

void Proposals::call_off(Id id, Time now) {
  PlanRecord plan = get(id);
  if (plan.state == PlanState::waiting || (plan.state == PlanState::approved && withdraw(plan)))
    return end_as(plan, PlanState::expired, now);
  for (WorkRecord& work : store_.unfinished_work(plan.cluster)) {
    work.cancelled |= work.proposal == id;
    if (work.proposal == id) store_.update(work);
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
