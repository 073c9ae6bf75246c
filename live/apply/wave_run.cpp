#include "live/apply/wave_run.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "live/apply/pod_actions.hpp"
#include "live/apply/precedence.hpp"

namespace stowage {
namespace {

using Stage = Leg::Stage;

/// A step that others wait for is passed over once it has made no headway for this long.
constexpr Seconds stall{5};

/// The scheduler backs off for up to ten seconds between tries.
constexpr Seconds unschedulable_for{20};

constexpr Seconds between_tries{1};

// Direct readings, beside those before evictions: of one workload, and of any two.
constexpr Seconds between_readings{2};
constexpr Seconds least_rest{0.1};

/// As when its kubelet rejects each.
constexpr int most_replacements_lost = 5;

Moment after(Seconds wait) { return now() + std::chrono::duration_cast<Moment::duration>(wait); }

/// Work that ends at once has still landed, and may have no successor to wait for.
bool can_serve(const PodView* pod, const Leg& leg) {
  return pod != nullptr && (pod->alive() || (!pod->terminating && !pod->node.empty() &&
                                             (pod->succeeded || leg.kind == Leg::Kind::creation)));
}

}  // namespace

WaveRun::WaveRun(Context context, const Snapshot& snapshot, const std::vector<Leg*>& legs)
    : context_(std::move(context)), snapshot_(snapshot) {
  std::map<std::string, int> groups;
  for (Leg* leg : legs) {
    const std::string& workload = leg->move().workload;
    const bool evicts = leg->kind == Leg::Kind::eviction;
    Errand errand{.leg = leg,
                  .spec = spec_for(*leg),
                  .resumed = leg->stage == Stage::begun,
                  .has_real_name = keeps_pod_names(workload),
                  .since = now()};
    errand.group =
        groups.try_emplace(workload.empty() ? leg->move().pod : workload, groups.size()).first->second;
    if (groups.size() > groups_.size())
      groups_.push_back({.example = example_for(*leg), .next_read = after(between_readings)});
    if (leg->kind == Leg::Kind::pending) leg->replacement_uid = context_.itinerary.uid_of(*leg);
    if (evicts) errand.old_uid = context_.itinerary.uid_of(*leg);
    if (const PodView* old = old_pod(errand))
      errand.sticks = !errand.spec->finalizers.empty() || context_.sticky_nodes.contains(old->node);
    leg->report.evicted = evicts && errand.resumed;
    // A pod that was not Ready before, or never ran, owes nobody readiness.
    errand.must_be_ready = evicts && (errand.spec->ready || errand.resumed);
    shares_[groups_[errand.group].example.family()] += errand.must_be_ready ? 1 : 0;
    // A snapshot leaves finished pods out.
    for (const PodView* pod : context_.pods.of(workload)) {
      if (!pod->alive() && !errand.resumed) errand.earlier.insert(pod->uid);
    }
    groups_[errand.group].errands.push_back(errands_.size());
    errands_.push_back(std::move(errand));
  }
  relate_groups();
  for (const Leg& leg : context_.itinerary.legs())
    taken_.insert({context_.itinerary.uid_of(leg), leg.replacement_uid});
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

PodView WaveRun::example_for(const Leg& leg) const {
  if (const PodView* own = context_.pods.find(context_.itinerary.uid_of(leg))) return *own;
  for (const PodView* pod : context_.pods.of(leg.move().workload)) {
    if (pod->workload == leg.move().workload) return *pod;
  }
  return {.name = leg.move().pod, .workload = leg.move().workload};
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

/// Null once it holds no room.
const PodView* WaveRun::old_pod(const Errand& errand) const {
  const PodView* pod = context_.pods.find(errand.old_uid);
  return pod == nullptr || pod->succeeded || pod->failed ? nullptr : pod;
}

void WaveRun::say(const std::string& line) const {
  if (context_.options.report_progress) context_.options.report_progress(line);
}

void WaveRun::read(const PatientApi& api, Group& group) {
  const Moment start = now();
  group.controller = refresh_family(api, context_.pods, group.example);
  group.read_at = start;
  group.next_read = after(between_readings);
}

/// These readings take at most half of the time, however slow the API server is.
void WaveRun::read_one_that_is_due() {
  Group& group = *std::ranges::min_element(groups_, {}, &Group::next_read);
  if (now() < std::max(group.next_read, next_read_)) return;
  read(context_.api, group);
  next_read_ = after(std::clamp<Seconds>(now() - group.read_at, least_rest, between_readings));
}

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
  if (errand.leg->stage == Stage::due)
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
      const bool awaited =
          other.leg->stage == Stage::due || (i < index && !other.bound && other.leg->stage == Stage::begun);
      if (awaited && !is_stalled(other)) return false;
    }
  }
  for (const int group : groups_[errand.group].blocked_by) {
    for (const std::size_t i : groups_[group].errands) {
      const Errand& other = errands_[i];
      if (!target || old_pod(other) == nullptr || other.sticks) continue;
      const bool overdue = other.leg->stage == Stage::due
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
      if (errand.leg->stage == Stage::due && errand.leg->move().workload == pod->workload)
        errand.earlier.insert(pod->uid);
    }
    ungate(context_.api, *pod);
  }
}

/// An old pod that outstays its grace period is left to the next verification, which counts its room.
bool WaveRun::is_over() const {
  return std::ranges::all_of(errands_, [&](const Errand& errand) {
    if (errand.leg->stage != Stage::ended) return errand.leg->stage == Stage::due && failure_;
    const bool overdue = known_since(errand, errand.since) >
                         Seconds(errand.spec->grace_seconds) + context_.options.pod_timeout;
    return old_pod(errand) == nullptr || errand.sticks || overdue || failure_;
  });
}

void WaveRun::run() {
  const auto expects_arrival = [&](const std::string& node) {
    return std::ranges::any_of(
        errands_, [&](const Errand& each) { return !each.bound && each.leg->move().to == node; });
  };
  for (bool busy = true; !is_over();) {
    const Moment before = now();
    const bool watching = context_.pods.catch_up(Seconds(busy ? 0 : 0.1));
    context_.between_steps(expects_arrival);
    create_all();
    busy = evict_one();
    if (!busy) read_one_that_is_due();
    // Controllers and kubelets can do nothing while the API server is away, so that time counts against no
    // pod.
    for (Errand& errand : errands_) {
      if (!watching && errand.since < before) errand.since += now() - before;
      note_departure(errand);
    }
    for (std::size_t i = 0; i < errands_.size(); ++i) {
      if (errands_[i].leg->stage == Stage::begun) follow(i);
    }
    release_strangers();
  }
  if (failure_) throw Halt(*failure_);
}

void WaveRun::hurry(const PatientApi& api) {
  const auto is_open = [&](std::size_t i) {
    const Leg& leg = *errands_[i].leg;
    return leg.kind != Leg::Kind::pending &&
           (leg.stage == Stage::begun || (leg.stage == Stage::due && errands_[i].in_doubt));
  };
  for (Group& group : groups_) {
    if (std::ranges::none_of(group.errands, is_open)) continue;
    for (const std::size_t i : group.errands) errands_[i].unmatched_since = now();
    read(api, group);
    for (const std::size_t i : group.errands) {
      Errand& errand = errands_[i];
      if (is_open(i)) note_departure(errand);
      const PodView* pod =
          is_open(i) && errand.leg->stage == Stage::begun ? replacement_for(errand) : nullptr;
      if (pod == nullptr) continue;
      errand.leg->report.replacement = pod->name;
      errand.leg->report.landed = pod->node;
      if (!errand.steered) steer(api, errand, *pod);
    }
  }
}

}  // namespace stowage
