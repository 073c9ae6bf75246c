#include "live/apply/wave_run.hpp"

#include <algorithm>
#include <utility>

#include "live/apply/precedence.hpp"

namespace stowage {
namespace {

using Stage = Leg::Stage;

// Direct readings, beside those before evictions: of one workload, and of any two.
constexpr Seconds between_readings{2};
constexpr Seconds least_rest{0.1};

Moment after(Seconds wait) { return now() + std::chrono::duration_cast<Moment::duration>(wait); }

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
