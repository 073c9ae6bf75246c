// How the moves of a wave begin: by an eviction, by detaching a pod, or by creating new work.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "live/apply/creations.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/apply/wave_run.hpp"

namespace stowage {

void WaveRun::begin(ActiveMove& active, bool evicted) {
  active.move->stage = MoveState::Stage::begun;
  active.move->report.evicted = evicted;
  active.move->remark.clear();
  active.announced = false;
  active.refused_since.reset();
  active.since = now();
}

void WaveRun::create_all() {
  for (ActiveMove& active : active_) {
    const Creation* creation = active.move->creation;
    if (creation == nullptr) continue;
    context_.api.heed_stop();
    if (!failure_ && !created_.contains(creation)) {
      try {
        create_work(context_.api, *creation, context_.progress.id(), context_.steered);
        created_.insert(creation);
      } catch (const Interrupted&) {
        throw;
      } catch (const Halt& halt) {
        failure_ = halt.what();
      }
    }
    if (active.move->stage == MoveState::Stage::due && created_.contains(creation)) begin(active, false);
  }
}

/// One at a time, so that a slow eviction keeps no replacement waiting at its gate. Says whether it tried.
bool WaveRun::evict_one() {
  ActiveMove* next = nullptr;
  for (ActiveMove& active : active_) {
    const bool due = active.move->kind == MoveState::Kind::eviction &&
                     active.move->stage == MoveState::Stage::due && !active.abandoned;
    if (due && (next == nullptr || active.last_try < next->last_try)) next = &active;
  }
  if (failure_ || next == nullptr || now() - next->last_try < between_evictions_of_a_pod) return false;
  try_to_evict(*next);
  next->last_try = now();
  return true;
}

void WaveRun::try_to_evict(ActiveMove& active) {
  Group& group = groups_[active.group];
  read(context_.api, group);
  const PodView* old = old_pod(active);
  if (old == nullptr || !old->alive() || !context_.holds_lease()) return;
  context_.api.heed_stop();
  for (const PodView* pod : context_.pods.of(old->workload)) {
    if (!snapshot_.find_pod(pod->name)) active.earlier.insert(pod->uid);
  }
  active.must_be_ready |= old->ready;
  if (active.move->planned().start_first) return try_to_detach(active, *old);
  const std::string objection =
      context_.availability.objection(context_.pods, *old, group.controller, shares_[old->family()]);
  if (!objection.empty()) return put_off(active, objection, true);
  if (request_eviction(active, *old)) begin(active, true);
}

/// Says whether it was accepted.
bool WaveRun::request_eviction(ActiveMove& active, const PodView& old) {
  using Result = EvictionReply::Result;
  EvictionReply reply;
  try {
    reply = evict(context_.api.client(), old);
  } catch (const Halt& halt) {
    give_up(active, halt.what());
    return false;
  }
  if (reply.result == Result::accepted) return true;
  if (reply.result == Result::unanswered) {
    active.in_doubt = true;
    active.move->remark = "got no answer to its eviction, which may yet take effect";
    context_.availability.doubt(old.uid);
  }
  put_off(active, reply.message, reply.result != Result::unanswered);
  return false;
}

/// For a move whose old pod still serves.
void WaveRun::give_up(ActiveMove& active, const std::string& reason) {
  if (is_overlapping(active) && !undo(active, reason)) return;
  setbacks_.emplace(groups_[active.group].example.family(), reason);
  harm_done_ |= active.in_doubt;
  if (!failure_) failure_ = reason;
}

/// Evictions that are merely next in line go ahead, since the pods that have left may need their room.
void WaveRun::cut_off_at_deadline() {
  if (!is_past_deadline(context_.options)) return;
  for (ActiveMove& active : active_) {
    if (active.in_doubt) continue;
    if (active.move->stage == MoveState::Stage::due) {
      active.abandoned |= active.refused_since || active.move->planned().start_first;
    } else if (is_overlapping(active)) {
      undo(active, "the deadline came first");
    }
  }
}

void WaveRun::put_off(ActiveMove& active, const std::string& reason, bool answered) {
  const std::string& pod = active.move->planned().pod;
  const char* verb = active.move->planned().start_first && !active.detached ? "detach" : "evict";
  active.refused_since = active.refused_since.value_or(now());
  active.unanswered_since = answered ? std::nullopt : std::optional(active.unanswered_since.value_or(now()));
  const Seconds waited = now() - (answered ? *active.refused_since : *active.unanswered_since);
  if (waited > (answered ? context_.options.budget_timeout : context_.options.api_timeout)) {
    give_up(active, fmt::format("{} could not be {}ed within the time limit: {}", pod, verb, reason));
  } else if (waited > Seconds(2) && !std::exchange(active.announced, true)) {
    say(fmt::format("Waiting to {} {}: {}", verb, pod, reason));
  }
}

/// A pod may also leave by another's doing, or by an eviction that got no answer.
void WaveRun::note_departure(ActiveMove& active) {
  MoveState& move = *active.move;
  const PodView* old = old_pod(active);
  if (active.abandoned || is_overlapping(active)) return;
  if (active.detached) note_retirement(active, false);
  if (move.stage == MoveState::Stage::due && move.creation == nullptr && (old == nullptr || !old->alive())) {
    begin(active, active.in_doubt);
    const PodView* last_seen = context_.pods.find(active.old_uid);
    if (last_seen != nullptr && last_seen->succeeded && active.spec->controller == Controller::job) {
      move.remark = "had finished before its turn";
      context_.progress.end(move, nullptr);
    }
  }
  if (old != nullptr && !active.sticks && move.stage != MoveState::Stage::due)
    room_freed_ = active.old_seen = now();
}

}  // namespace stowage
