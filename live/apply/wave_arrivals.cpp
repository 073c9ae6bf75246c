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
bool can_serve(const PodView* pod, const Leg& leg) {
  return pod != nullptr && (pod->alive() || (!pod->terminating && !pod->node.empty() &&
                                             (pod->succeeded || leg.kind == Leg::Kind::creation)));
}

}  // namespace

/// Only a pod that came after the old one left.
bool WaveRun::could_replace(const PodView* pod, const Errand& errand) const {
  if (!can_serve(pod, *errand.leg) || taken_.contains(pod->uid) || errand.earlier.contains(pod->uid))
    return false;
  if (errand.resumed) return errand.has_real_name || pod->gated || pod->created > context_.newest_pod;
  const auto known = snapshot_.find_pod(pod->name);
  return !known || snapshot_.pods[*known].uid != pod->uid;
}

/// Prefers a namesake, then a pod that can be steered, then the newest, then one that is on the target by
/// luck.
const PodView* WaveRun::replacement_for(Errand& errand) {
  Leg& leg = *errand.leg;
  if (const PodView* pod = context_.pods.find(leg.replacement_uid); can_serve(pod, leg)) return pod;
  if (!std::exchange(leg.replacement_uid, "").empty()) {
    ++errand.replacements_lost;
    errand.steered = errand.bound = false;
    errand.since = now();
    errand.unmatched_since.reset();
    errand.ready_since.reset();
    leg.report.landed.clear();
    leg.report.replacement.clear();
  }
  const Move& move = leg.move();
  std::vector<const PodView*> pods =
      errand.has_real_name ? std::vector{context_.pods.named(move.pod)} : context_.pods.of(move.workload);
  std::erase_if(pods, [&](const PodView* pod) { return !could_replace(pod, errand); });
  if (pods.empty()) return nullptr;
  const PodView* pod = std::ranges::max(pods, {}, [&](const PodView* each) {
    return std::tuple(each->name == move.pod, each->gated, each->created, each->node == move.to);
  });
  // One without a gate may have gone since, or a likelier one may have come.
  if (Group& group = groups_[errand.group]; !pod->gated && !errand.has_real_name) {
    errand.unmatched_since = errand.unmatched_since.value_or(now());
    if (group.read_at < *errand.unmatched_since) {
      group.next_read = std::min(group.next_read, *errand.unmatched_since);
      return nullptr;
    }
  }
  leg.replacement_uid = pod->uid;
  taken_.insert(pod->uid);
  return pod;
}

/// Its budget holds it up, or its controller does: a StatefulSet starts one pod only after another.
bool WaveRun::is_stalled(const Errand& errand) const {
  if (errand.leg->stage == Leg::Stage::due)
    return failure_ || (errand.refused_since && errand.last_try - *errand.refused_since > stall);
  if (errand.steered) return known_since(errand, errand.since) > stall;
  return errand.leg->replacement_uid.empty() &&
         known_since(errand, std::max(errand.since, errand.old_seen)) > stall;
}

bool WaveRun::has_its_turn(std::size_t index) const {
  const Errand& errand = errands_[index];
  const auto target = snapshot_.find_node(errand.leg->move().to);
  for (const int group : groups_[errand.group].ordered_with) {
    for (const std::size_t i : groups_[group].errands) {
      const Errand& other = errands_[i];
      const bool awaited = other.leg->stage == Leg::Stage::due ||
                           (i < index && !other.bound && other.leg->stage == Leg::Stage::begun);
      if (awaited && !is_stalled(other)) return false;
    }
  }
  for (const int group : groups_[errand.group].blocked_by) {
    for (const std::size_t i : groups_[group].errands) {
      const Errand& other = errands_[i];
      if (!target || old_pod(other) == nullptr || other.sticks) continue;
      const bool overdue = other.leg->stage == Leg::Stage::due
                               ? is_stalled(other)
                               : known_since(other, other.since) >
                                     Seconds(other.spec->grace_seconds) + context_.options.pod_timeout / 2;
      if (!overdue && blocks(snapshot_, *other.spec, *errand.spec, snapshot_.nodes[*target])) return false;
    }
  }
  return true;
}

void WaveRun::steer(const PatientApi& api, Errand& errand, const PodView& pod) {
  if (context_.steered && pod.node.empty()) nominate(api, pod, errand.leg->move().to);
  if (!errand.steered && errand.leg->kind != Leg::Kind::pending) ungate(api, pod, errand.leg->mark);
  if (!errand.steered) errand.since = now();
  errand.steered = true;
  errand.last_try = now();
}

bool WaveRun::has_settled(Errand& errand, const PodView& pod) {
  if (pod.succeeded || !errand.must_be_ready) return true;
  errand.ready_since = pod.ready ? std::optional(errand.ready_since.value_or(now())) : std::nullopt;
  const Group& group = groups_[errand.group];
  if (!errand.ready_since || group.read_at == Moment()) return false;
  return group.controller.min_ready == Seconds(0) ||
         known_since(errand, *errand.ready_since) >= group.controller.min_ready;
}

void WaveRun::follow(std::size_t index) {
  Errand& errand = errands_[index];
  Leg& leg = *errand.leg;
  if (leg.kind == Leg::Kind::pending && !can_serve(context_.pods.find(leg.replacement_uid), leg)) {
    leg.remark = "had gone before it was placed";
    return context_.itinerary.end(leg, nullptr);
  }
  const PodView* pod = replacement_for(errand);
  if (errand.replacements_lost >= most_replacements_lost)
    return fail(errand, nullptr,
                fmt::format("the replacements of {} keep failing or being deleted", leg.move().pod));
  if (pod == nullptr) return await_replacement(errand);
  errand.bound = !pod->node.empty();
  leg.report.landed = pod->node;
  leg.report.replacement = pod->name;
  // A try that fails clears the nomination. A view that still has the gate is older than the nomination.
  const bool forgotten =
      !errand.bound && !pod->gated && pod->nominated.empty() && now() - errand.last_try > between_tries;
  if (errand.steered ? forgotten : errand.bound || !context_.steered || has_its_turn(index))
    steer(context_.api, errand, *pod);
  if (errand.bound && errand.steered && has_settled(errand, *pod)) {
    if (errand.must_be_ready && !pod->succeeded) leg.serving = *pod;
    return context_.itinerary.end(leg, pod);
  }
  if (errand.steered) await_landing(errand, *pod);
}

void WaveRun::await_replacement(Errand& errand) {
  Leg& leg = *errand.leg;
  const Seconds waited =
      known_since(errand, std::max(errand.since, errand.unmatched_since.value_or(Moment())));
  if (waited < Seconds(0)) return;
  if (const PodView* old = old_pod(errand);
      leg.kind == Leg::Kind::eviction && (old == nullptr || !old->alive())) {
    if (const auto why = why_not_replaced(groups_[errand.group].controller, context_.pods, leg.move())) {
      leg.remark = "needs no replacement, as " + *why;
      return context_.itinerary.end(leg, nullptr);
    }
    if (waited > stall && old == nullptr && !std::exchange(errand.announced, true))
      say("Waiting for the replacement of " + leg.move().pod);
  }
  if (waited > context_.options.pod_timeout + Seconds(errand.spec->grace_seconds))
    fail(errand, nullptr, fmt::format("no replacement of {} has appeared", leg.move().pod));
}

void WaveRun::await_landing(Errand& errand, const PodView& pod) {
  const bool late = known_since(errand, errand.since) >
                    context_.options.pod_timeout + groups_[errand.group].controller.min_ready;
  if (errand.bound) {
    if (late)
      fail(errand, &pod, fmt::format("{} is not Ready on {} within the time limit", pod.name, pod.node));
    return;
  }
  const bool hopeless = !pod.unschedulable.empty() &&
                        known_since(errand, std::max(errand.since, room_freed_)) > unschedulable_for;
  if (!hopeless && !late) return;
  if (errand.leg->kind == Leg::Kind::eviction) context_.on_stranded();
  fail(errand, &pod,
       fmt::format("{} found no node: {}", pod.name,
                   pod.unschedulable.empty() ? "the scheduler has not placed it" : pod.unschedulable));
}

void WaveRun::fail(Errand& errand, const PodView* pod, std::string reason) {
  errand.leg->remark = "failed to move: " + reason;
  if (!failure_) failure_ = std::move(reason);
  context_.itinerary.end(*errand.leg, pod);
}

/// A gated pod that no move has claimed comes from a scale-up.
void WaveRun::release_strangers() {
  for (const PodView* pod : context_.pods.gated()) {
    if (taken_.contains(pod->uid) || !released_.insert(pod->uid).second) continue;
    for (Errand& errand : errands_) {
      if (errand.leg->stage == Leg::Stage::due && errand.leg->move().workload == pod->workload)
        errand.earlier.insert(pod->uid);
    }
    ungate(context_.api, *pod);
  }
}

}  // namespace stowage
