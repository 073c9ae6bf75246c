#include "live/apply/wave_run.hpp"

#include <algorithm>
#include <utility>

#include "live/apply/precedence.hpp"

namespace stowage {
namespace {

using Stage = MoveState::Stage;

// Direct readings, beside those before evictions: of one workload, and of any two.
constexpr Seconds between_readings{2};
constexpr Seconds least_rest{0.1};

Moment after(Seconds wait) { return now() + std::chrono::duration_cast<Moment::duration>(wait); }

}  // namespace

WaveRun::WaveRun(Context context, const Snapshot& snapshot, const std::vector<MoveState*>& moves)
    : context_(std::move(context)), snapshot_(snapshot) {
  std::map<std::string, int> groups;
  for (MoveState* move : moves) {
    const std::string& workload = move->planned().workload;
    const bool evicts = move->kind == MoveState::Kind::eviction;
    ActiveMove active{.move = move,
                      .spec = spec_for(*move),
                      .resumed = move->stage == Stage::begun,
                      .has_real_name = keeps_pod_names(workload),
                      .since = now()};
    active.group =
        groups.try_emplace(workload.empty() ? move->planned().pod : workload, groups.size()).first->second;
    if (groups.size() > groups_.size())
      groups_.push_back({.example = example_for(*move), .next_read = after(between_readings)});
    if (move->kind == MoveState::Kind::pending) move->replacement_uid = context_.progress.uid_of(*move);
    if (evicts) active.old_uid = context_.progress.uid_of(*move);
    if (const PodView* old = old_pod(active)) {
      active.sticks = !active.spec->finalizers.empty() || context_.sticky_nodes.contains(old->node);
      active.detached = active.resumed && old->detached && old->alive();
    }
    move->report.evicted = evicts && active.resumed && !active.detached;
    // A pod that was not Ready before, or never ran, owes nobody readiness.
    active.must_be_ready = evicts && (active.spec->ready || move->report.evicted);
    shares_[groups_[active.group].example.family()] +=
        active.must_be_ready && !move->planned().start_first ? 1 : 0;
    // A snapshot leaves finished pods out.
    for (const PodView* pod : context_.pods.of(workload)) {
      if (!pod->alive() && !active.resumed) active.earlier.insert(pod->uid);
    }
    groups_[active.group].moves.push_back(active_.size());
    active_.push_back(std::move(active));
  }
  relate_groups();
  for (const MoveState& move : context_.progress.moves())
    taken_.insert({context_.progress.uid_of(move), move.replacement_uid});
}

const Pod* WaveRun::spec_for(const MoveState& move) const {
  static const Pod unknown{.ready = false};
  if (move.creation != nullptr) return &move.creation->pod;
  std::vector<const PodView*> alike = context_.pods.of(move.planned().workload);
  alike.insert(alike.begin(), context_.pods.find(context_.progress.uid_of(move)));
  for (const PodView* view : alike) {
    if (const auto pod = view == nullptr ? std::nullopt : snapshot_.find_pod(view->name))
      return &snapshot_.pods[*pod];
  }
  return &unknown;
}

PodView WaveRun::example_for(const MoveState& move) const {
  if (const PodView* own = context_.pods.find(context_.progress.uid_of(move))) return *own;
  for (const PodView* pod : context_.pods.of(move.planned().workload)) {
    if (pod->workload == move.planned().workload) return *pod;
  }
  return {.name = move.planned().pod, .workload = move.planned().workload};
}

void WaveRun::relate_groups() {
  for (Group& group : groups_) {
    const Pod& own = *active_[group.moves.front()].spec;
    for (int other = 0; other < std::ssize(groups_); ++other) {
      const Pod& theirs = *active_[groups_[other].moves.front()].spec;
      if (order_matters(snapshot_, own, theirs)) group.ordered_with.push_back(other);
      if (may_block(snapshot_, theirs, own)) group.blocked_by.push_back(other);
    }
  }
}

/// Null once it holds no room.
const PodView* WaveRun::old_pod(const ActiveMove& active) const {
  const PodView* pod = context_.pods.find(active.old_uid);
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
  return std::ranges::all_of(active_, [&](const ActiveMove& active) {
    if (active.move->stage != Stage::ended)
      return active.move->stage == Stage::due && (failure_ || active.abandoned);
    const bool overdue = known_since(active, active.since) >
                         Seconds(active.spec->grace_seconds) + context_.options.pod_timeout;
    return old_pod(active) == nullptr || active.sticks || overdue || failure_;
  });
}

void WaveRun::run() {
  const auto expects_arrival = [&](const std::string& node) {
    return std::ranges::any_of(
        active_, [&](const ActiveMove& each) { return !each.bound && each.move->planned().to == node; });
  };
  for (bool busy = true; !is_over();) {
    const Moment before = now();
    const bool watching = context_.pods.catch_up(Seconds(busy ? 0 : 0.1));
    context_.between_steps(expects_arrival);
    cut_off_at_deadline();
    create_all();
    busy = evict_one();
    if (!busy) read_one_that_is_due();
    // Controllers and kubelets can do nothing while the API server is away, so that time counts against no
    // pod.
    for (ActiveMove& active : active_) {
      if (!watching && active.since < before) active.since += now() - before;
      note_departure(active);
    }
    for (std::size_t i = 0; i < active_.size(); ++i) {
      if (active_[i].move->stage == Stage::begun) follow(i);
    }
    release_strangers();
  }
  if (failure_ && (harm_done_ || setbacks_.empty())) throw Halt(*failure_);
  if (failure_) throw Setback(*failure_, setbacks_);
  if (std::ranges::any_of(active_, &ActiveMove::abandoned)) throw DeadlineReached();
}

void WaveRun::hurry(const PatientApi& api) {
  const auto is_open = [&](std::size_t i) {
    const MoveState& move = *active_[i].move;
    return move.kind != MoveState::Kind::pending &&
           (move.stage == Stage::begun || (move.stage == Stage::due && active_[i].in_doubt));
  };
  for (Group& group : groups_) {
    if (std::ranges::none_of(group.moves, is_open)) continue;
    for (const std::size_t i : group.moves) active_[i].unmatched_since = now();
    read(api, group);
    for (const std::size_t i : group.moves) {
      ActiveMove& active = active_[i];
      if (is_open(i)) note_departure(active);
      const PodView* pod =
          is_open(i) && active.move->stage == Stage::begun ? replacement_for(active) : nullptr;
      if (pod == nullptr) continue;
      active.move->report.replacement = pod->name;
      active.move->report.landed = pod->node;
      // One whose old pod still serves is about to be deleted.
      if (!active.steered && !is_overlapping(active)) steer(api, active, *pod);
    }
  }
}

}  // namespace stowage
