// How the executor paces a plan: canaries, pauses and the deadline.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "live/apply/executor.hpp"

namespace stowage {
namespace {

/// How long canaries are watched when no pause is given.
constexpr Seconds usual_watch{10};

bool departs(const MoveState* move) { return move->kind == MoveState::Kind::eviction; }

}  // namespace

void Executor::heed_deadline(Seconds ahead) const {
  if (is_past_deadline(options_, ahead)) throw DeadlineReached();
}

/// How many of the wave's moves to make alone. Beyond the canaries, they are those that must leave for them.
std::size_t Executor::canary_count(const std::vector<MoveState*>& moves, const Plan& rest, int wave) const {
  std::size_t count = 0;
  for (int due = canaries_due_; due > 0 && count < moves.size(); ++count)
    due -= departs(moves[count]) ? 1 : 0;
  if (!rest.creates.empty()) return moves.size();
  for (; steering_ != nullptr && count < moves.size(); ++count) {
    Plan split = rest;
    const Wave& whole = rest.waves[wave];
    split.waves[wave].resize(count);
    split.waves.emplace(split.waves.begin() + wave + 1, whole.begin() + count, whole.end());
    if (!fault_in(state_.snapshot, settings_, split)) break;
  }
  return count;
}

/// Empty when it came up well, or has gone in a rollout or a scale-down.
std::string Executor::trouble_with_canary(const PodView& canary) {
  const auto found = state_.snapshot.find_pod(canary.name);
  const Pod* pod = found ? &state_.snapshot.pods[*found] : nullptr;
  if (pod == nullptr || pod->uid != canary.uid || pod->terminating()) {
    const ControllerSpec spec = refresh_family(api_, pods_, canary);
    return availability_.missing(pods_, canary, spec) > 0 ? "has gone" : "";
  }
  if (pod->restarts > 0) return "has restarted";
  return pod->ready ? "" : "ceased to be Ready";
}

void Executor::watch_canaries() {
  const auto stop_for = [](const PodView& canary, const std::string& trouble) {
    if (!trouble.empty()) throw Halt(fmt::format("the canary {} {}", canary.name, trouble));
  };
  const Seconds time = options_.pause > Seconds(0) ? options_.pause : usual_watch;
  say(fmt::format("Watching {} of the canary for {:g} s", counted(std::ssize(canaries_), "pod"),
                  time.count()));
  for (const Moment start = now(); now() - start < time;) {
    pause(Seconds(0.1));
    for (const PodView& canary : canaries_) {
      const PodView* pod = pods_.find(canary.uid);
      if (pod != nullptr && pod->alive() && !pod->ready) stop_for(canary, "ceased to be Ready");
    }
  }
  look();
  for (const PodView& canary : std::exchange(canaries_, {})) stop_for(canary, trouble_with_canary(canary));
}

void Executor::note_canaries(const std::vector<MoveState*>& moves) {
  if (canaries_due_ <= 0) return;
  canaries_due_ -= std::ranges::count_if(moves, departs);
  for (const MoveState* move : moves) {
    if (move->serving) canaries_.push_back(*move->serving);
  }
}

void Executor::rest_before_wave() {
  heed_deadline();
  if (!std::exchange(has_earned_rest_, false)) return;
  if (canaries_due_ <= 0 && !canaries_.empty()) return watch_canaries();
  if (options_.pause == Seconds(0)) return;
  heed_deadline(options_.pause);
  say(fmt::format("Pausing for {:g} s", options_.pause.count()));
  pause(options_.pause);
}

/// Nobody may be there to decide on the cordons, so only the nodes that can be switched off keep theirs.
void Executor::stop_at_deadline() {
  look();
  note_released(progress_.nodes_to_release());
  reopen_unreleased();
}

}  // namespace stowage
