// How the executor verifies what remains of a plan, and waits until a wave may begin.

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "live/apply/controllers.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/executor.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/apply/surprises.hpp"
#include "models/node_health.hpp"

namespace stowage {

void Executor::look() {
  wave_.reset();
  state_ = {};  // So that two snapshots are never held at once.
  state_ = read_live_state(api_, cache_);
  if (options_.enrich) options_.enrich(state_.snapshot);
  settings_ = settings_for(progress_.plan(), state_.snapshot, state_.warnings);
  if (repair_ != nullptr) repair_->prepare(state_.snapshot, our_cordons(api_, progress_.id()));
  marked_.merge(state_.marked_nodes);
  fatal_nodes_.clear();
  const std::vector<NodeHealth> health = assess_nodes(state_.snapshot, settings_);
  for (std::size_t node = 0; node < health.size(); ++node) {
    if (health[node].grade == Grade::fatal) fatal_nodes_.insert(state_.snapshot.nodes[node].name);
  }
  pods_.catch_up();
  availability_.note(state_.snapshot, settings_, pods_);
}

std::optional<std::string> Executor::fault_in_rest(int wave, Plan& rest) {
  look();
  rest = progress_.remainder(state_.snapshot);
  rest.waves.resize(std::max<std::size_t>(rest.waves.size(), wave + 1));
  std::ranges::copy_if(uncleared_, std::back_inserter(rest.cleanup),
                       [&](const std::string& pod) { return state_.snapshot.find_pod(pod).has_value(); });
  auto fault = steering_ != nullptr ? fault_in(state_.snapshot, settings_, rest)
                                    : fault_without_steering(state_.snapshot, settings_, rest, wave);
  if (!fault && repair_ != nullptr) fault = repair_->fault_in(rest, progress_);
  if (!fault)
    fault = further_outage(state_.snapshot, settings_,
                           repair_ != nullptr ? repair_->approved() : progress_.plan(), rest);
  if (!fault) fault = pod_that_would_not_return(api_, state_.snapshot, {rest.waves[wave]});
  if (fault) return "the rest of the plan no longer holds: " + *fault;
  return std::nullopt;
}

/// Between waves no move has a claim on a gated pod.
void Executor::pause(Seconds time) {
  for (const Moment start = now(); now() - start < time;
       std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    heed_deadline();
    pods_.catch_up();
    for (const PodView* pod : pods_.gated()) ungate(api_, *pod);
  }
}

/// A family that these waves evict from, and that has fewer Ready pods than it had. With `only_if_blocking`,
/// it must be so short that none of the evictions could go ahead. Empty when there is none.
std::string Executor::shortage(const std::vector<Wave>& waves, bool only_if_blocking) {
  std::map<std::string, std::vector<const Pod*>> evicted;
  for (const Wave& wave : waves) {
    for (const Move& move : wave) {
      const auto pod = move.from.empty() ? std::nullopt : state_.snapshot.find_pod(move.pod);
      if (pod) evicted[family_of(state_.snapshot.pods[*pod])].push_back(&state_.snapshot.pods[*pod]);
    }
  }
  for (const auto& [family, pods] : evicted) {
    const PodView* seen = pods_.find(pods.front()->uid);
    if (!availability_.has_shrunk(family) || seen == nullptr) continue;
    if (only_if_blocking && !std::ranges::all_of(pods, &Pod::ready)) continue;
    const PodView example = *seen;
    const int missing = availability_.missing(pods_, example, refresh_family(api_, pods_, example));
    if (missing >= (only_if_blocking ? std::ssize(pods) : 1)) return family;
  }
  return "";
}

/// Names the new pod of a move that was undone, while it still holds room. Empty when there is none.
std::string Executor::undone_replacement() const {
  std::set<std::string_view> marks;
  for (const MoveState& move : progress_.moves()) {
    if (move.stage == MoveState::Stage::due && move.planned().start_first) marks.insert(move.mark);
  }
  for (const auto& [uid, pod] : pods_.all()) {
    if (pod.terminating && marks.contains(pod.mark)) return pod.name;
  }
  return "";
}

/// A short while of a wait that began at `start`.
void Executor::wait_for(const std::string& what, Moment start) {
  if (now() - start > Seconds(2) && std::exchange(awaited_, what) != what) say("Waiting for " + what);
  pause(Seconds(0.5));
}

/// A workload cannot recover while our own cordon keeps its new pod Pending, as in a rollout. Each pod that
/// the scheduler turns away is worth one look at the cluster.
void Executor::wait_for_recovery(const std::string& what, Moment start) {
  wait_for(what, start);
  const std::size_t known = turned_away_.size();
  for (const auto& [uid, pod] : pods_.all()) {
    if (!pod.unschedulable.empty() && !pending_at_first_.contains(uid)) turned_away_.insert(uid);
  }
  if (turned_away_.size() == known) return;
  look();
  heed_pending_pods(progress_.remainder(state_.snapshot));
}

void Executor::await_budgets(const std::map<std::string, int>& needs, const Wave& wave, Moment start) {
  for (const auto& [budget, need] : needs) {
    while (allowed_by(api_, budget) < need) {
      if (now() - start <= options_.budget_timeout) {
        wait_for_recovery("the budget " + budget, start);
        continue;
      }
      const std::string reason = fmt::format("the budget {} did not allow {} within the time limit", budget,
                                             need == 1 ? "an eviction" : fmt::format("{} evictions", need));
      Setback::Reasons reasons;
      for (const std::string& family : families_under(state_.snapshot, budget, wave))
        reasons[family] = reason;
      throw Setback(reason, reasons);
    }
  }
}

void Executor::await_ready_pods(const std::string& family, const std::vector<Wave>& waves,
                                const std::optional<std::string>& fault, Moment start) {
  while (!family.empty() && shortage(waves, !fault) == family) {
    if (now() - start > options_.budget_timeout) {
      const std::string reason = fault.value_or(
          family + " could not spare a pod within the time limit: fewer are Ready than before");
      throw Setback(reason, {{family, reason}});
    }
    wait_for_recovery(family + " to have its Ready pods back", start);
  }
}

/// Verifies all that remains, and returns it. The pods of a wave may depend on each other's leaving, so none
/// is evicted until every budget has room for its share, and every workload can spare a pod.
Plan Executor::await_clearance(int wave) {
  const Moment start = now();
  const auto is_late = [&] { return now() - start > options_.budget_timeout; };
  for (bool unexplained = false;;) {
    Plan rest;
    const std::optional<std::string> fault = fault_in_rest(wave, rest);
    if (const std::string pod = fault && !is_late() ? undone_replacement() : ""; !pod.empty()) {
      wait_for(pod + " to stop", start);
      continue;
    }
    if (fault && repair_ != nullptr) throw Outdated(*fault);
    // A pod that is not Ready for a moment may be all that is wrong.
    const std::vector<Wave> waves = fault ? rest.waves : std::vector<Wave>(1, rest.waves[wave]);
    const std::string family = shortage(waves, !fault);
    // It may also have recovered since the listing, so a fault must be seen twice running.
    if (std::exchange(unexplained, fault && family.empty()) && unexplained) throw Outdated(*fault);
    const auto needs = fault ? std::map<std::string, int>{} : budgets_short_for(state_, rest.waves[wave]);
    if (!fault && family.empty() && needs.empty()) return rest;
    await_budgets(needs, rest.waves[wave], start);
    await_ready_pods(family, waves, fault, start);
    if (fault && is_late()) throw Outdated(*fault);
  }
}

/// Names a replacement that has ceased to serve since its move ended, in a family that is short for it. Empty
/// when there is none.
std::string Executor::failed_replacement() {
  std::string failed;
  for (MoveState& move : progress_.moves()) {
    if (!move.serving || progress_.uid_of(move) != move.serving->uid) continue;
    const auto found = state_.snapshot.find_pod(move.serving->name);
    const Pod* pod = found ? &state_.snapshot.pods[*found] : nullptr;
    const bool gone = pod == nullptr || pod->uid != move.serving->uid || pod->terminating();
    move.remark = gone || !pod->ready ? fmt::format("was replaced by {}, which {}", move.serving->name,
                                                    gone ? "has since gone" : "is no longer Ready")
                                      : "";
    if (!move.remark.empty() && availability_.has_shrunk(move.serving->family()) &&
        availability_.missing(pods_, *move.serving, refresh_family(api_, pods_, *move.serving)) > 0)
      failed = fmt::format("{} is short of Ready pods: {} {}", move.serving->family(), move.planned().pod,
                           move.remark);
  }
  return failed;
}

/// Those of the nodes that are empty, if the cluster can do without them.
void Executor::note_released(const std::vector<std::string>& nodes) {
  std::set<std::string_view> in_use;
  for (const Pod& pod : state_.snapshot.pods) {
    if (!pod.node_bound && !pod.terminating()) in_use.insert(pod.node);
  }
  Plan free;
  std::ranges::copy_if(nodes, std::back_inserter(free.release), [&](const std::string& node) {
    return !in_use.contains(node) && cordoned_.contains(node) && state_.snapshot.find_node(node);
  });
  report_.released = fault_in(state_.snapshot, settings_, free) ? std::vector<std::string>{} : free.release;
}

/// Opens the nodes whose cordons keep a new pod Pending. A repair goes on without them.
void Executor::heed_pending_pods(const Plan& rest) {
  const std::vector<Blocker> needed =
      nodes_needed_by_pending_pods(state_.snapshot, settings_, cordoned_, rest, pending_at_first_);
  if (needed.empty()) return;
  for (const Blocker& blocker : needed) reopen(blocker.node);
  const std::string reason = fmt::format("{} fits on no node that is kept, so our cordon is lifted from {}",
                                         needed.front().pod, counted(std::ssize(needed), "node"));
  if (repair_ != nullptr) repair_->give_up_on(needed);
  throw Outdated(reason);
}

void Executor::conclude() {
  look();
  for (const Moment start = now();; look()) {
    const std::string failed = failed_replacement();
    if (failed.empty()) break;
    heed_pending_pods(progress_.remainder(state_.snapshot));
    if (now() - start > options_.pod_timeout) throw Halt(failed);
    if (now() - start < Seconds(2)) say("Waiting, as " + failed);
    pause(Seconds(2));
  }
  const Plan rest = progress_.remainder(state_.snapshot);
  heed_pending_pods(rest);
  note_released(rest.release);
  if (const auto fault = fault_in(state_.snapshot, settings_, rest))
    throw Outdated("the plan's end no longer holds: " + *fault);
}

}  // namespace stowage
