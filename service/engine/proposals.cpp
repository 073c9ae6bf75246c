#include "service/engine/proposals.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "formats/plan/plan_file.hpp"
#include "service/refusal.hpp"

namespace stowage::service {
namespace {

constexpr std::string_view obsolete = "it is obsolete, as ";

void set_state(PlanRecord& plan, PlanState state, Time now) {
  plan.state = state;
  plan.changed = now;
  ++plan.revision;
}

std::set<std::string> pods_moved_by(const PlanRecord& record) {
  std::set<std::string> pods;
  for (const auto& wave : parse_plan(record.plan, "a stored plan").waves) {
    for (const Move& move : wave) pods.insert(move.pod);
  }
  return pods;
}

}  // namespace

Id Proposals::add(PlanRecord plan, Time now) {
  if (store_.has_plan_in_the_way(plan.cluster, plan.steps, now)) return 0;
  plan.created = now;
  if (plan.expires == Time() || plan.expires > now + policy_.plan_expiry)
    plan.expires = now + policy_.plan_expiry;
  const Id id = store_.add_plan(plan);
  for (const PlanRecord& other : store_.open_plans(plan.cluster)) {
    if (other.id != id && other.kind == plan.kind)
      drop_as_obsolete(other.id, fmt::format("plan {} was made for a later state of the cluster", id), now);
  }
  return id;
}

void Proposals::propose(PlanRecord plan, Time now) {
  const Id id = add(std::move(plan), now);
  if (id != 0 && policy_.auto_apply) approve(id, now);
}

void Proposals::move_to(PlanRecord& plan, PlanState state, Time now) {
  set_state(plan, state, now);
  store_.update(plan);
  listener_(plan, now);
}

PlanRecord Proposals::get(Id id) {
  std::optional<PlanRecord> plan = store_.plan(id);
  if (!plan) throw Refusal(Refusal::not_found, fmt::format("there is no plan {}", id));
  return std::move(*plan);
}

PlanRecord Proposals::decide(Id id, PlanState verdict, Time now, Seen seen) {
  PlanRecord plan = get(id);
  if (plan.state == verdict) return plan;
  if (plan.state == PlanState::waiting && now >= plan.expires) plan.state = PlanState::expired;
  const auto refuse = [&](std::string_view text) {
    throw Refusal(Refusal::conflict, fmt::format("plan {} {}", id, text));
  };
  if (plan.state > PlanState::approved) {
    const bool is_obsolete = plan.reason.starts_with(obsolete);
    refuse(fmt::format("is no longer waiting: {}",
                       is_obsolete ? plan.reason : fmt::format("it is {}", name_of(plan.state))));
  }
  if (seen && *seen != plan.revision)
    refuse(fmt::format(
        "has changed since you saw it: {}, so look at it again",
        plan.state == PlanState::approved ? "it has been approved" : "an approval was given and withdrawn"));
  if (plan.state == PlanState::approved && !take_back(plan))
    refuse("is no longer waiting: it is approved, and its agent has started it");
  move_to(plan, verdict, now);
  if (verdict == PlanState::approved) {
    store_.add_work({.cluster = plan.cluster, .proposal = id, .plan = plan.plan});
    drop_rivals_of(plan, now);
  }
  return plan;
}

/// A pod can be moved only once, so the second of two plans that move it would fail halfway.
void Proposals::drop_rivals_of(const PlanRecord& approved, Time now) {
  for (const PlanRecord& other : store_.open_plans(approved.cluster)) {
    if (other.state != PlanState::waiting) continue;
    std::vector<std::string> shared;
    std::ranges::set_intersection(pods_moved_by(approved), pods_moved_by(other), std::back_inserter(shared));
    if (shared.empty()) continue;
    drop_as_obsolete(
        other.id, fmt::format("plan {} was approved, and also moves {}", approved.id, some_of(shared)), now);
  }
}

void Proposals::drop_as_obsolete(Id id, std::string_view why, Time now) {
  PlanRecord plan = get(id);
  if (!take_back(plan)) return;
  plan.reason = fmt::format("{}{}", obsolete, why);
  move_to(plan, PlanState::expired, now);
}

void Proposals::expire(Time now) {
  for (PlanRecord& plan : store_.plans_expiring(PlanState::waiting, now))
    move_to(plan, PlanState::expired, now);
  for (PlanRecord& plan : store_.plans_expiring(PlanState::approved, now)) {
    if (take_back(plan)) move_to(plan, PlanState::expired, now);
  }
}

void Proposals::call_off(Id id, Time now) {
  PlanRecord plan = get(id);
  if (take_back(plan)) return move_to(plan, PlanState::expired, now);
  for (WorkRecord& work : store_.unfinished_work(plan.cluster)) {
    work.cancelled |= work.proposal == id;
    if (work.proposal == id) store_.update(work);
  }
}

/// Cancels the work of an approved plan. False when the plan has been started or has ended.
bool Proposals::take_back(const PlanRecord& plan) {
  if (plan.state != PlanState::approved) return plan.state == PlanState::waiting;
  for (WorkRecord& work : store_.unfinished_work(plan.cluster)) {
    if (work.proposal != plan.id || work.state != WorkState::assigned || work.cancelled) continue;
    work.cancelled = true;
    store_.update(work);
    return true;
  }
  return false;
}

void Proposals::settle(const WorkRecord& work, Time now) {
  PlanRecord plan = get(work.proposal);
  if (work.state == WorkState::started) {
    plan.started = plan.started.value_or(now);
  } else if (plan.state == PlanState::approved || work.state != WorkState::cancelled) {
    set_state(plan, work.state == WorkState::succeeded ? PlanState::applied : PlanState::failed, now);
    plan.reason = work.reason;
  }
  store_.update(plan);
}

}  // namespace stowage::service
