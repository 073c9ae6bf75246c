// How the moves of a wave end: each replacement is found, steered in its turn, and awaited.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "live/apply/pod_actions.hpp"
#include "live/apply/precedence.hpp"
#include "live/apply/wave_run.hpp"

namespace stowage {
namespace {

/// A step that others wait for is passed over once it has made no headway for this long.
constexpr Seconds stall{5};

/// The scheduler backs off for up to ten seconds between tries.
constexpr Seconds unschedulable_for{20};

constexpr Seconds between_tries{1};

/// As when its kubelet rejects each.
constexpr int most_replacements_lost = 5;

/// Work that ends at once has still landed, and may have no successor to wait for.
bool can_serve(const PodView* pod, const MoveState& move) {
  return pod != nullptr && (pod->alive() || (!pod->terminating && !pod->node.empty() &&
                                             (pod->succeeded || move.kind == MoveState::Kind::creation)));
}

}  // namespace

/// Only a pod that came after the old one left.
bool WaveRun::could_replace(const PodView* pod, const ActiveMove& active) const {
  if (!can_serve(pod, *active.move) || pod->detached || taken_.contains(pod->uid) ||
      active.earlier.contains(pod->uid))
    return false;
  if (active.resumed) return active.has_real_name || pod->gated || pod->created > context_.newest_pod;
  const auto known = snapshot_.find_pod(pod->name);
  return !known || snapshot_.pods[*known].uid != pod->uid;
}

/// Prefers a namesake, then a pod that can be steered, then the newest, then one that is on the target by
/// luck.
const PodView* WaveRun::replacement_for(ActiveMove& active) {
  MoveState& move = *active.move;
  if (const PodView* pod = context_.pods.find(move.replacement_uid); can_serve(pod, move)) return pod;
  if (!std::exchange(move.replacement_uid, "").empty()) {
    ++active.replacements_lost;
    active.steered = active.bound = false;
    active.since = now();
    active.unmatched_since.reset();
    active.ready_since.reset();
    move.report.landed.clear();
    move.report.replacement.clear();
  }
  const Move& planned = move.planned();
  std::vector<const PodView*> pods = active.has_real_name ? std::vector{context_.pods.named(planned.pod)}
                                                          : context_.pods.of(planned.workload);
  std::erase_if(pods, [&](const PodView* pod) { return !could_replace(pod, active); });
  if (pods.empty()) return nullptr;
  const PodView* pod = std::ranges::max(pods, {}, [&](const PodView* each) {
    return std::tuple(each->name == planned.pod, each->gated, each->created, each->node == planned.to);
  });
  // One without a gate may have gone since, or a likelier one may have come.
  if (Group& group = groups_[active.group]; !pod->gated && !active.has_real_name) {
    active.unmatched_since = active.unmatched_since.value_or(now());
    if (group.read_at < *active.unmatched_since) {
      group.next_read = std::min(group.next_read, *active.unmatched_since);
      return nullptr;
    }
  }
  move.replacement_uid = pod->uid;
  taken_.insert(pod->uid);
  return pod;
}

/// Its budget holds it up, or its controller does: a StatefulSet starts one pod only after another.
bool WaveRun::is_stalled(const ActiveMove& active) const {
  if (active.move->stage == MoveState::Stage::due)
    return failure_ || active.abandoned ||
           (active.refused_since && active.last_try - *active.refused_since > stall);
  if (active.steered) return known_since(active, active.since) > stall;
  return active.move->replacement_uid.empty() &&
         known_since(active, std::max(active.since, active.old_seen)) > stall;
}

bool WaveRun::has_its_turn(std::size_t index) const {
  const ActiveMove& active = active_[index];
  const auto target = snapshot_.find_node(active.move->planned().to);
  for (const int group : groups_[active.group].ordered_with) {
    for (const std::size_t i : groups_[group].moves) {
      const ActiveMove& other = active_[i];
      const bool awaited = other.move->stage == MoveState::Stage::due ||
                           (i < index && !other.bound && other.move->stage == MoveState::Stage::begun);
      if (awaited && !is_stalled(other)) return false;
    }
  }
  for (const int group : groups_[active.group].blocked_by) {
    for (const std::size_t i : groups_[group].moves) {
      const ActiveMove& other = active_[i];
      if (!target || old_pod(other) == nullptr || other.sticks || other.move->planned().start_first) continue;
      const bool overdue = other.move->stage == MoveState::Stage::due
                               ? is_stalled(other)
                               : known_since(other, other.since) >
                                     Seconds(other.spec->grace_seconds) + context_.options.pod_timeout / 2;
      if (!overdue && blocks(snapshot_, *other.spec, *active.spec, snapshot_.nodes[*target])) return false;
    }
  }
  return true;
}

void WaveRun::steer(const PatientApi& api, ActiveMove& active, const PodView& pod) {
  if (context_.steered && pod.node.empty()) nominate(api, pod, active.move->planned().to);
  if (!active.steered && active.move->kind != MoveState::Kind::pending) ungate(api, pod, active.move->mark);
  if (!active.steered) active.since = now();
  active.steered = true;
  active.last_try = now();
}

bool WaveRun::has_settled(ActiveMove& active, const PodView& pod) {
  if (pod.succeeded || !active.must_be_ready) return true;
  active.ready_since = pod.ready ? std::optional(active.ready_since.value_or(now())) : std::nullopt;
  const Group& group = groups_[active.group];
  if (!active.ready_since || group.read_at == Moment()) return false;
  return group.controller.min_ready == Seconds(0) ||
         known_since(active, *active.ready_since) >= group.controller.min_ready;
}

void WaveRun::follow(std::size_t index) {
  ActiveMove& active = active_[index];
  MoveState& move = *active.move;
  if (move.kind == MoveState::Kind::pending && !can_serve(context_.pods.find(move.replacement_uid), move)) {
    move.remark = "had gone before it was placed";
    return context_.progress.end(move, nullptr);
  }
  const PodView* pod = replacement_for(active);
  if (active.replacements_lost >= most_replacements_lost)
    return fail(active, nullptr,
                fmt::format("the replacements of {} keep failing or being deleted", move.planned().pod));
  if (pod == nullptr) return await_replacement(active);
  active.bound = !pod->node.empty();
  move.report.landed = pod->node;
  move.report.replacement = pod->name;
  // A try that fails clears the nomination. A view that still has the gate is older than the nomination.
  const bool forgotten =
      !active.bound && !pod->gated && pod->nominated.empty() && now() - active.last_try > between_tries;
  if (active.steered ? forgotten : active.bound || !context_.steered || has_its_turn(index))
    steer(context_.api, active, *pod);
  if (active.bound && active.steered && has_settled(active, *pod)) {
    if (is_overlapping(active)) return retire_old_pod(active);
    if (active.must_be_ready && !pod->succeeded) move.serving = *pod;
    return context_.progress.end(move, pod);
  }
  if (active.steered) await_landing(active, *pod);
}

void WaveRun::await_replacement(ActiveMove& active) {
  MoveState& move = *active.move;
  const Seconds waited =
      known_since(active, std::max(active.since, active.unmatched_since.value_or(Moment())));
  if (waited < Seconds(0)) return;
  if (is_overlapping(active) &&
      why_not_replaced(groups_[active.group].controller, context_.pods, move.planned()))
    return retire_old_pod(active);
  if (const PodView* old = old_pod(active);
      move.kind == MoveState::Kind::eviction && (old == nullptr || !old->alive())) {
    if (const auto why = why_not_replaced(groups_[active.group].controller, context_.pods, move.planned())) {
      move.remark = "needs no replacement, as " + *why;
      return context_.progress.end(move, nullptr);
    }
    if (waited > stall && old == nullptr && !std::exchange(active.announced, true))
      say("Waiting for the replacement of " + move.planned().pod);
  }
  if (waited > context_.options.pod_timeout + Seconds(active.spec->grace_seconds))
    fail(active, nullptr, fmt::format("no replacement of {} has appeared", move.planned().pod));
}

void WaveRun::await_landing(ActiveMove& active, const PodView& pod) {
  const bool late = known_since(active, active.since) >
                    context_.options.pod_timeout + groups_[active.group].controller.min_ready;
  if (active.bound) {
    if (late)
      fail(active, &pod, fmt::format("{} is not Ready on {} within the time limit", pod.name, pod.node));
    return;
  }
  const bool hopeless = !pod.unschedulable.empty() &&
                        known_since(active, std::max(active.since, room_freed_)) > unschedulable_for;
  if (!hopeless && !late) return;
  if (active.move->kind == MoveState::Kind::eviction && !is_overlapping(active)) context_.on_stranded();
  fail(active, &pod,
       fmt::format("{} found no node: {}", pod.name,
                   pod.unschedulable.empty() ? "the scheduler has not placed it" : pod.unschedulable));
}

void WaveRun::fail(ActiveMove& active, const PodView* pod, std::string reason) {
  if (is_overlapping(active)) return give_up(active, reason);
  harm_done_ = true;
  active.move->remark = "failed to move: " + reason;
  if (!failure_) failure_ = std::move(reason);
  context_.progress.end(*active.move, pod);
}

/// A gated pod that no move has claimed comes from a scale-up.
void WaveRun::release_strangers() {
  for (const PodView* pod : context_.pods.gated()) {
    if (taken_.contains(pod->uid) || !released_.insert(pod->uid).second) continue;
    for (ActiveMove& active : active_) {
      if (active.move->stage == MoveState::Stage::due && active.move->planned().workload == pod->workload)
        active.earlier.insert(pod->uid);
    }
    ungate(context_.api, *pod);
  }
}

}  // namespace stowage
