#include "live/apply/executor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/node_removal.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/apply/precedence.hpp"
#include "live/apply/rights.hpp"

namespace stowage {
namespace {

using Stage = MoveState::Stage;

/// For each Pending pod, the last earlier wave in which a pod leaves its target, from 0. To nominate it
/// sooner would keep room from the moves before that.
std::vector<std::pair<const MoveState*, int>> nominees_of(const PlanProgress& progress) {
  std::vector<std::pair<const MoveState*, int>> nominees;
  std::map<std::string_view, std::set<int>> departures;
  for (const MoveState& move : progress.moves()) departures[move.planned().from].insert(move.report.wave - 1);
  for (const MoveState& move : progress.moves()) {
    if (move.kind != MoveState::Kind::pending) continue;
    const std::set<int>& waves = departures[move.planned().to];
    const auto later = waves.lower_bound(move.report.wave - 1);
    nominees.emplace_back(&move, later == waves.begin() ? 0 : *std::prev(later));
  }
  return nominees;
}

}  // namespace

Executor::Executor(const PatientApi& api, const ApplyOptions& options, PlanProgress& progress,
                   ClusterCache& cache, PodMirror& pods, Lease& lease, Steering* steering, Repair* repair,
                   NodeSupply* supply, ApplyReport& report)
    : api_(api),
      options_(options),
      progress_(progress),
      cache_(cache),
      pods_(pods),
      lease_(lease),
      steering_(steering),
      repair_(repair),
      supply_(supply),
      report_(report),
      canaries_due_(options.canary) {
  if (steering != nullptr) nominees_ = nominees_of(progress);
}

void Executor::say(const std::string& line) const {
  if (options_.report_progress) options_.report_progress(line);
}

void Executor::keep_lease() {
  api_.persist([&] {
    if (lease_.lost()) throw Halt("another apply has taken the lease");
    if (!lease_.fresh()) throw ApiError(0, "the lease could not be renewed");
  });
}

void Executor::clear_stuck_pod(const std::string& name) {
  const PodView* pod = pods_.named(name);
  if (pod == nullptr || !pod->terminating) return;
  // Its namesake may have become unsafe to clear since the plan was verified, as on resuming.
  if (fault_in(state_.snapshot, settings_, {.cleanup = {name}})) return;
  force_away(api_, *pod);
  report_.cleared.push_back(name);
}

/// Without steering, a move only makes sense off a node that is closed to its replacement.
void Executor::pass_over_what_needs_steering() {
  const std::set<std::string_view> released(progress_.nodes_to_release().begin(),
                                            progress_.nodes_to_release().end());
  std::set<std::string_view> seen;
  for (MoveState& move : progress_.moves()) {
    const bool first = seen.insert(move.planned().pod).second;
    const bool drains = released.contains(move.planned().from) || fatal_nodes_.contains(move.planned().from);
    if (move.stage == Stage::due && move.kind != MoveState::Kind::creation && !(first && drains))
      move.stage = Stage::ended;
  }
}

void Executor::cordon_once(const std::string& node) {
  if (cordoned_.contains(node)) return;
  api_.heed_stop();
  cordon(api_, node, progress_.id());
  cordoned_.insert(node);
}

void Executor::reopen(const std::string& node) {
  cordoned_.erase(node);
  uncordon(api_, node, progress_.id());
}

void Executor::reopen_unreleased() {
  for (const std::string& node : our_cordons(api_, progress_.id())) {
    if (std::ranges::count(report_.released, node) == 0) reopen(node);
  }
}

/// A release is begun ahead of its step, as soon as the node has had its last arrival.
void Executor::cordon_finished_nodes() {
  const std::set<std::string_view> expecting = progress_.open_targets();
  for (const std::string& node : progress_.nodes_to_release()) {
    if (steering_ == nullptr || !expecting.contains(node)) cordon_once(node);
  }
}

void Executor::mark_needed_nodes() {
  if (!may_mark_) return;
  const std::set<std::string> needed = progress_.needed_nodes();
  for (const std::string& node : needed) {
    api_.heed_stop();
    if (marked_.insert(node).second) mark_as_needed(api_, node);
  }
  for (const std::string& node : std::set(marked_)) {
    // A new node may be marked before the plan knows it by its name.
    if (needed.contains(node) ||
        (supply_ != nullptr && std::ranges::count(progress_.nodes_to_release(), node) == 0))
      continue;
    remove_marks(api_, node);
    marked_.erase(node);
  }
}

std::vector<MoveState*> Executor::moves_of(int wave, Stage stage) {
  std::vector<MoveState*> moves;
  for (MoveState& move : progress_.moves()) {
    if (move.report.wave == wave + 1 && move.stage == stage) moves.push_back(&move);
  }
  return moves;
}

/// The moves that an earlier process began, and those of the wave without which they could not land.
std::vector<MoveState*> Executor::moves_under_way(int wave) {
  const Snapshot& snapshot = state_.snapshot;
  const auto example_of = [&](const MoveState* move) -> const Pod* {
    for (const PodView* view : pods_.of(move->planned().workload)) {
      if (const auto pod = snapshot.find_pod(view->name)) return &snapshot.pods[*pod];
    }
    return nullptr;
  };
  std::vector<MoveState*> moves = moves_of(wave, Stage::begun);
  std::vector<MoveState*> due = moves_of(wave, Stage::due);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const PodView* replacement = pods_.find(moves[i]->replacement_uid);
    const Pod* own = example_of(moves[i]);
    if (own == nullptr || (replacement != nullptr && !replacement->node.empty())) continue;
    std::erase_if(due, [&](MoveState* other) {
      const Pod* theirs = example_of(other);
      const bool needed =
          theirs != nullptr && (order_matters(snapshot, *own, *theirs) || may_block(snapshot, *theirs, *own));
      if (needed) moves.push_back(other);
      return needed;
    });
  }
  std::ranges::sort(moves);
  return moves;
}

void Executor::nominate_ahead(int wave, const std::function<bool(const std::string&)>& expects_arrival) {
  for (const auto& [move, from_wave] : nominees_) {
    const PodView* pod = pods_.find(progress_.uid_of(*move));
    if (move->stage != Stage::due || wave < from_wave || pod == nullptr || !pod->node.empty()) continue;
    if (progress_.is_yet_to_come(move->planned().to)) continue;
    // A try that fails clears the nomination, and until it is back the room is open to other Pending pods.
    if (pod->nominated == move->planned().to || now() - nominated_[pod->uid] < Seconds(0.1) ||
        expects_arrival(move->planned().to))
      continue;
    nominate(api_, *pod, move->planned().to);
    nominated_[pod->uid] = now();
  }
}

void Executor::run_wave(int wave, const std::vector<MoveState*>& moves) {
  if (moves.empty()) return;
  say(fmt::format("Wave {} of {}: {}", wave + 1, progress_.plan().waves.size(),
                  counted(std::ssize(moves), "pod")));
  next_wave_ = wave + 1;
  has_earned_rest_ = true;
  std::set<std::string> workloads;
  for (const MoveState* move : moves) {
    may_have_detached_ |= move->planned().start_first;
    if (move->kind != MoveState::Kind::pending && !move->planned().workload.empty())
      workloads.insert(move->planned().workload);
  }
  keep_lease();
  if (steering_ != nullptr) api_.persist([&] { steering_->gate(workloads); });
  is_gating_ = steering_ != nullptr;
  pods_.catch_up();
  const auto between_steps = [this, wave](const std::function<bool(const std::string&)>& expects_arrival) {
    keep_lease();
    nominate_ahead(wave, expects_arrival);
  };
  const auto on_stranded = [this] { lift_cordons(api_); };
  wave_.emplace(
      WaveRun::Context{api_, pods_, progress_, availability_, options_, steering_ != nullptr, fatal_nodes_,
                       newest_pod_, between_steps, [this] { return lease_.fresh(); }, on_stranded},
      state_.snapshot, moves);
  wave_->run();
  for (const MoveState* move : moves) {
    if (options_.report_move && !move->report.landed.empty()) options_.report_move(move->report);
    if (steering_ != nullptr && !move->report.landed.empty() && move->report.landed != move->planned().to)
      say(fmt::format("{} landed on {}, not {}", move->report.replacement, move->report.landed,
                      move->planned().to));
  }
}

/// Takes the steps that stand alone, and says whether there are moves too, which are made side by side.
bool Executor::take_steps(const std::vector<NamedStep>& steps) {
  bool has_moves = false;
  for (const NamedStep& step : steps) {
    switch (step.kind) {
      case StepKind::clear:
        clear_stuck_pod(std::string(step.pod));
        break;
      case StepKind::stop:
      case StepKind::detach:
      case StepKind::start:
        has_moves = true;
        break;
      case StepKind::provision:  // `add_nodes` has asked for all of the wave's together.
        break;
      case StepKind::release:
        cordon_once(std::string(step.from));
        break;
    }
  }
  return has_moves;
}

void Executor::record(int wave) {
  newest_pod_.clear();
  for (const auto& [uid, pod] : pods_.all()) newest_pod_ = std::max(newest_pod_, pod.created);
  bookmark(wave);
}

void Executor::bookmark(int wave) {
  const std::string note = repair_ == nullptr ? "" : repair_->note(progress_, wave);
  api_.persist(
      [&] { lease_.record({progress_.id(), wave, steering_ != nullptr, newest_pod_, note, machines_}); });
}

/// Canaries may split it in two.
void Executor::take_wave(int wave) {
  run_wave(wave, moves_under_way(wave));
  while (!moves_of(wave, Stage::due).empty()) {
    rest_before_wave();
    const Plan rest = await_clearance(wave);
    heed_pending_pods(rest);
    std::vector<MoveState*> moves = moves_of(wave, Stage::due);
    if (canaries_due_ > 0) moves.resize(canary_count(moves, rest, wave));
    heed_deadline();
    run_wave(wave, moves);
    note_canaries(moves);
  }
}

void Executor::carry_out(int first_wave) {
  for (int wave = first_wave; wave < std::ssize(progress_.plan().waves); ++wave) {
    add_nodes(wave);
    if (take_steps(progress_.steps()[wave + 1])) take_wave(wave);
    record(wave + 1);
    cordon_finished_nodes();
    mark_needed_nodes();
    remove_finished_nodes();
  }
  take_steps(progress_.steps().back());
  conclude();
}

/// All that comes before the first wave.
void Executor::prepare_cluster(int first_wave) {
  may_mark_ = has_right(api_, "get", "nodes") && has_right(api_, "patch", "nodes");
  if (!may_mark_ && options_.warn)
    options_.warn("the credentials may not patch nodes, so an autoscaler may remove one that the plan needs");
  std::set<std::string> under_way;
  for (const MoveState* move : moves_of(first_wave, Stage::begun)) under_way.insert(progress_.uid_of(*move));
  if (may_have_detached_) settle_detached_pods(api_, under_way);
  look();
  if (steering_ == nullptr) pass_over_what_needs_steering();
  mark_needed_nodes();
  // The cluster may have changed while the operator thought it over.
  uncleared_ = progress_.pods_to_clear();
  Plan rest;
  if (const auto fault =
          options_.resume || repair_ != nullptr ? std::nullopt : fault_in_rest(first_wave, rest))
    throw Outdated(*fault);
  // Nothing is cordoned before the nodes that take its place are there.
  const bool all_came = add_nodes(first_wave);
  uncleared_.clear();
  if (!all_came && under_way.empty()) plan_again();
  repair_ != nullptr ? adjust_cordons() : cordon_finished_nodes();
  if (under_way.empty()) heed_deadline();
  if (options_.force_cleanup) nominate_ahead(first_wave, [](const std::string&) { return false; });
  take_steps(progress_.steps().front());
}

void Executor::run(const std::optional<Bookmark>& resumed) {
  const int first_wave = resumed ? resumed->wave : 0;
  next_wave_ = first_wave;
  for (const auto& [uid, pod] : pods_.all()) {
    may_have_detached_ |= !pod.detached_for.empty();
    if (!pod.unschedulable.empty()) pending_at_first_.insert(uid);
  }
  if (resumed) newest_pod_ = resumed->newest_pod;
  if (resumed) machines_ = resumed->machines;
  if (supply_ != nullptr && machines_.empty())
    machines_ = machines_of(api_, repair_ != nullptr ? repair_->nodes() : progress_.nodes_to_release());
  resumed ? bookmark(first_wave) : record(first_wave);
  try {
    prepare_cluster(first_wave);
    if (repair_ == nullptr) {
      carry_out(first_wave);
    } else {
      pursue_outcome();
      reopen_unreleased();
    }
  } catch (const DeadlineReached&) {
    stop_at_deadline();
    finish_nodes(false);
    throw;
  }
  finish_nodes(repair_ == nullptr || repair_->left().empty());
}

}  // namespace stowage
