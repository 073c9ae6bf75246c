// A move that starts first: its old pod is detached, and is evicted only once the new one serves.

#include <algorithm>

#include "live/apply/detached_pods.hpp"
#include "live/apply/wave_run.hpp"

namespace stowage {

bool WaveRun::is_overlapping(const ActiveMove& active) const {
  const PodView* old = old_pod(active);
  return active.detached && old != nullptr && old->alive();
}

void WaveRun::try_to_detach(ActiveMove& active, const PodView& old) {
  const std::optional<DeploymentSpec> deployment = read_deployment(context_.api, old);
  std::string objection =
      objection_to_detaching(context_.pods, old, groups_[active.group].controller, deployment);
  if (objection.empty())
    objection = detach(context_.api, old, *deployment, context_.progress.id(), active.move->mark);
  if (!objection.empty()) return put_off(active, objection, true);
  begin(active, false);
  active.detached = true;
}

/// The plan counts the old pod in the spread and the affinity of the wave's new pods.
bool WaveRun::is_counted_on(const ActiveMove& active) const {
  return std::ranges::any_of(groups_[active.group].ordered_with, [&](int group) {
    return std::ranges::any_of(groups_[group].moves, [&](std::size_t i) {
      const ActiveMove& other = active_[i];
      return &other != &active && other.move->stage != MoveState::Stage::ended && !other.bound &&
             !is_stalled(other);
    });
  });
}

/// The replacement has settled, or none is wanted. Both are checked afresh.
void WaveRun::retire_old_pod(ActiveMove& active) {
  if (now() - active.last_retirement < between_evictions_of_a_pod || is_counted_on(active)) return;
  active.last_retirement = now();
  Group& group = groups_[active.group];
  read(context_.api, group);
  if (!is_overlapping(active) || !context_.holds_lease()) return;
  const PodView& old = *old_pod(active);
  active.must_be_ready |= old.ready;
  ControllerSpec spec = group.controller;
  if (const PodView* pod = context_.pods.find(active.move->replacement_uid)) {
    if (!pod->alive() || !has_settled(active, *pod)) return;
  } else {
    if (!why_not_replaced(spec, context_.pods, active.move->planned())) return;
    // A ReplicaSet that a rollout has left behind no longer knows what its Deployment wants.
    const std::optional<DeploymentSpec> deployment = read_deployment(context_.api, old);
    if (deployment) spec.family_replicas = deployment->replicas;
    if (deployment && deployment->min_ready > Seconds(0) && deployment->available < deployment->replicas)
      return put_off(active, old.family() + " has too few available pods without it", true);
  }
  const std::string objection =
      context_.availability.objection_to_retiring(context_.pods, old, spec, shares_[old.family()]);
  if (!objection.empty()) return put_off(active, objection, true);
  if (request_eviction(active, old)) note_retirement(active, true);
}

void WaveRun::note_retirement(ActiveMove& active, bool evicted) {
  active.detached = false;
  active.move->report.evicted = evicted || active.in_doubt;
  active.move->remark.clear();
  active.since = now();
}

bool WaveRun::undo(ActiveMove& active, const std::string& reason) {
  const Settlement settlement = settle(context_.api, PodView(*old_pod(active)));
  if (settlement == Settlement::gone || settlement == Settlement::evicted) {
    note_retirement(active, settlement == Settlement::evicted);
    return false;
  }
  active.detached = false;
  active.abandoned = true;
  active.move->undo(reason);
  harm_done_ |= settlement == Settlement::stuck;
  return true;
}

}  // namespace stowage
