#include "live/apply/wave_run.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "live/apply/controllers.hpp"
#include "live/apply/creations.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/apply/precedence.hpp"

namespace stowage {
namespace {

using Stage = Leg::Stage;

/// A step that others wait for is passed over once it has made no headway for this long.
constexpr Seconds stall{5};

/// A new pod that has no gate may be older than the eviction, so one with a gate is given time to show up.
constexpr Seconds wait_for_a_gate{2};

/// The scheduler backs off for up to ten seconds between tries.
constexpr Seconds unschedulable_for{20};

constexpr Seconds between_tries{1};

/// New work that fails at once has still landed, and may have no successor to wait for.
bool can_serve(const PodView* pod, const Leg& leg) {
  return pod != nullptr &&
         (pod->alive() || (leg.kind == Leg::Kind::creation && !pod->terminating && !pod->node.empty()));
}

}  // namespace

WaveRun::WaveRun(Context context, const Snapshot& snapshot, const std::vector<Leg*>& legs)
    : context_(std::move(context)), snapshot_(snapshot) {
  std::map<std::string, int> groups;
  for (Leg* leg : legs) {
    Errand errand{.leg = leg, .spec = spec_for(*leg), .since = now()};
    const std::string& workload = leg->move().workload;
    errand.group =
        groups.try_emplace(workload.empty() ? leg->move().pod : workload, groups.size()).first->second;
    errand.has_real_name = workload.empty() || workload.find("/StatefulSet/") != std::string::npos;
    if (leg->kind == Leg::Kind::pending) leg->replacement_uid = context_.itinerary.uid_of(*leg);
    if (leg->kind == Leg::Kind::eviction) errand.old_uid = context_.itinerary.uid_of(*leg);
    if (const PodView* old = old_pod(errand))
      errand.sticks = !errand.spec->finalizers.empty() || context_.sticky_nodes.contains(old->node);
    // A pod that was not Ready before, or never ran, owes nobody readiness.
    leg->report.evicted = leg->kind == Leg::Kind::eviction && leg->stage == Stage::begun;
    errand.must_be_ready =
        leg->kind == Leg::Kind::eviction && (errand.spec->ready || leg->stage == Stage::begun);
    groups_.resize(groups.size());
    groups_[errand.group].errands.push_back(errands_.size());
    errands_.push_back(std::move(errand));
  }
  relate_groups();
  note_known_pods();
}

const Pod* WaveRun::spec_for(const Leg& leg) const {
  static const Pod unknown{.ready = false};
  if (leg.creation != nullptr) return &leg.creation->pod;
  std::vector<const PodView*> alike = context_.pods.of(leg.move().workload);
  alike.insert(alike.begin(), context_.pods.find(context_.itinerary.uid_of(leg)));
  for (const PodView* view : alike) {
    if (const auto pod = view == nullptr ? std::nullopt : snapshot_.find_pod(view->name))
      return &snapshot_.pods[*pod];
  }
  return &unknown;
}

void WaveRun::relate_groups() {
  for (Group& group : groups_) {
    const Pod& own = *errands_[group.errands.front()].spec;
    for (int other = 0; other < std::ssize(groups_); ++other) {
      const Pod& theirs = *errands_[groups_[other].errands.front()].spec;
      if (order_matters(snapshot_, own, theirs)) group.ordered_with.push_back(other);
      if (may_block(snapshot_, theirs, own)) group.blocked_by.push_back(other);
    }
  }
}

/// An earlier process may have begun a move whose replacement is there already, so then only the plan's own
/// pods are ruled out.
void WaveRun::note_known_pods() {
  for (const Leg& leg : context_.itinerary.legs())
    taken_.insert({context_.itinerary.uid_of(leg), leg.replacement_uid});
  for (const Group& group : groups_) {
    const bool resumed = std::ranges::any_of(
        group.errands, [&](std::size_t i) { return errands_[i].leg->stage == Stage::begun; });
    for (const PodView* pod : context_.pods.of(errands_[group.errands.front()].leg->move().workload)) {
      if (!pod->gated && !resumed) taken_.insert(pod->uid);
    }
  }
}

void WaveRun::begin(Errand& errand) {
  Leg& leg = *errand.leg;
  if (leg.creation != nullptr && !failure_ && created_.insert(leg.creation).second)
    create_work(context_.api, *leg.creation, context_.itinerary.id(), context_.steered);
  if (leg.stage != Stage::due) return;
  if (const PodView* old = old_pod(errand); old != nullptr && old->alive()) {
    if (failure_ || now() - errand.last_try < between_tries) return;
    const std::string refusal = evict(context_.api, *old);
    errand.last_try = now();
    if (!refusal.empty()) {
      if (!errand.refused_since) errand.refused_since = now();
      if (now() - *errand.refused_since > context_.options.budget_timeout)
        failure_ = fmt::format("{} could not be evicted within the time limit: {}", old->name, refusal);
      return;
    }
  } else if (leg.creation != nullptr && !created_.contains(leg.creation)) {
    return;
  }
  leg.stage = Stage::begun;
  leg.report.evicted = leg.kind == Leg::Kind::eviction;
  errand.since = now();
}

/// Prefers a pod that can be steered, then one that is on the target by luck, then the newest.
void WaveRun::match(Errand& errand) {
  const Move& move = errand.leg->move();
  std::vector<const PodView*> pods =
      errand.has_real_name ? std::vector{context_.pods.named(move.pod)} : context_.pods.of(move.workload);
  std::erase_if(
      pods, [&](const PodView* pod) { return !can_serve(pod, *errand.leg) || taken_.contains(pod->uid); });
  if (pods.empty()) return;
  const PodView* pod = std::ranges::max(pods, {}, [&](const PodView* each) {
    return std::tuple(each->gated, each->created, each->node == move.to);
  });
  if (!errand.unmatched_since) errand.unmatched_since = now();
  if (!pod->gated && context_.steered && !errand.has_real_name &&
      now() - *errand.unmatched_since < wait_for_a_gate)
    return;
  errand.leg->replacement_uid = pod->uid;
  taken_.insert(pod->uid);
}

/// Its budget holds it up, or its controller does: a StatefulSet starts one pod only after another.
bool WaveRun::is_stalled(const Errand& errand) const {
  if (errand.leg->stage == Stage::due)
    return failure_ || (errand.refused_since && now() - *errand.refused_since > stall);
  if (errand.steered) return now() - errand.since > stall;
  return errand.leg->replacement_uid.empty() && now() - std::max(errand.since, errand.old_seen) > stall;
}

bool WaveRun::has_its_turn(std::size_t index) const {
  const Errand& errand = errands_[index];
  const auto target = snapshot_.find_node(errand.leg->move().to);
  for (const int group : groups_[errand.group].ordered_with) {
    for (const std::size_t i : groups_[group].errands) {
      const Errand& other = errands_[i];
      const bool awaited =
          other.leg->stage == Stage::due || (i < index && !other.bound && other.leg->stage == Stage::begun);
      if (awaited && !is_stalled(other)) return false;
    }
  }
  for (const int group : groups_[errand.group].blocked_by) {
    for (const std::size_t i : groups_[group].errands) {
      const Errand& other = errands_[i];
      const PodView* old = old_pod(other);
      if (!target || old == nullptr || other.sticks || (other.leg->stage == Stage::due && is_stalled(other)))
        continue;
      const bool overdue =
          now() - start_ > Seconds(other.spec->grace_seconds) + context_.options.pod_timeout / 2;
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

void WaveRun::follow(std::size_t index) {
  Errand& errand = errands_[index];
  Leg& leg = *errand.leg;
  const PodView* pod = context_.pods.find(leg.replacement_uid);
  if (!can_serve(pod, leg)) {
    if (leg.kind == Leg::Kind::pending) return context_.itinerary.end(leg, nullptr);
    leg.replacement_uid.clear();
    errand.steered = errand.bound = false;
    match(errand);
    pod = context_.pods.find(leg.replacement_uid);
  }
  if (pod != nullptr) {
    errand.bound = !pod->node.empty();
    leg.report.landed = pod->node;
    leg.report.replacement = pod->name;
    // A try that fails clears the nomination.
    const bool forgotten = !errand.bound && pod->nominated.empty() && now() - errand.last_try > between_tries;
    if (errand.steered ? forgotten : errand.bound || !context_.steered || has_its_turn(index))
      steer(context_.api, errand, *pod);

    if (errand.bound && errand.steered && (pod->ready || !errand.must_be_ready))
      return context_.itinerary.end(leg, pod);
  }
  watch_the_clock(errand, pod);
}

void WaveRun::watch_the_clock(Errand& errand, const PodView* pod) {
  const Move& move = errand.leg->move();
  const Seconds waited = now() - errand.since;
  const Seconds limit = context_.options.pod_timeout;
  if (pod == nullptr) {
    if (waited > stall && errand.leg->kind == Leg::Kind::eviction && now() - errand.last_try > stall) {
      errand.last_try = now();
      if (wants_no_replacement(context_.api, context_.pods, move))
        return context_.itinerary.end(*errand.leg, nullptr);
      if (context_.options.report_progress && !std::exchange(errand.announced, true))
        context_.options.report_progress("Waiting for the replacement of " + move.pod);
    }
    if (waited > limit + Seconds(errand.spec->grace_seconds))
      fail(errand, pod, fmt::format("no replacement of {} has appeared", move.pod));
  } else if (errand.steered && !errand.bound) {
    const bool hopeless =
        !pod->unschedulable.empty() && now() - std::max(errand.since, room_freed_) > unschedulable_for;
    if (!hopeless && waited <= limit) return;
    if (errand.leg->kind == Leg::Kind::eviction) context_.on_stranded();
    fail(errand, pod,
         fmt::format("{} found no node: {}", pod->name,
                     pod->unschedulable.empty() ? "the scheduler has not placed it" : pod->unschedulable));
  } else if (errand.bound && waited > limit) {
    fail(errand, pod, fmt::format("{} is not Ready on {} within the time limit", pod->name, pod->node));
  }
}

void WaveRun::fail(Errand& errand, const PodView* pod, std::string reason) {
  if (!failure_) failure_ = std::move(reason);
  context_.itinerary.end(*errand.leg, pod);
}

/// A gated pod that no move has claimed comes from a scale-up.
void WaveRun::release_strangers() {
  for (const PodView* pod : context_.pods.gated()) {
    if (taken_.insert(pod->uid).second) ungate(context_.api, *pod);
  }
}

/// An old pod that outstays its grace period is left to the next verification, which counts its room.
bool WaveRun::is_over() const {
  return std::ranges::all_of(errands_, [&](const Errand& errand) {
    if (errand.leg->stage != Stage::ended) return errand.leg->stage == Stage::due && failure_;
    const bool overdue =
        now() - errand.since > Seconds(errand.spec->grace_seconds) + context_.options.pod_timeout;
    return old_pod(errand) == nullptr || errand.sticks || overdue || failure_;
  });
}

void WaveRun::run() {
  const auto expects_arrival = [&](const std::string& node) {
    return std::ranges::any_of(
        errands_, [&](const Errand& each) { return !each.bound && each.leg->move().to == node; });
  };
  while (!is_over()) {
    const Moment before = now();
    if (!context_.pods.catch_up()) {
      // Nothing is known while the watch is down, so that time counts against no pod.
      for (Errand& errand : errands_) errand.since += now() - before;
      continue;
    }
    context_.between_steps(expects_arrival);
    for (Errand& errand : errands_) {
      context_.api.heed_stop();
      try {
        begin(errand);
      } catch (const Interrupted&) {
        throw;
      } catch (const Halt& halt) {
        if (!failure_) failure_ = halt.what();
        created_.erase(errand.leg->creation);
      }
      if (old_pod(errand) != nullptr && !errand.sticks && errand.leg->stage != Stage::due)
        room_freed_ = errand.old_seen = now();
    }
    for (std::size_t i = 0; i < errands_.size(); ++i) {
      if (errands_[i].leg->stage == Stage::begun) follow(i);
    }
    release_strangers();
  }
  if (failure_) throw Halt(*failure_);
}

void WaveRun::hurry(const PatientApi& api) {
  for (Errand& errand : errands_) {
    const PodView* pod = context_.pods.find(errand.leg->replacement_uid);
    if (pod != nullptr && pod->gated && !errand.steered) steer(api, errand, *pod);
  }
}

}  // namespace stowage
