// How the moves of a wave begin: by an eviction, or by creating new work.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "live/apply/creations.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/apply/wave_run.hpp"

namespace stowage {
namespace {

constexpr Seconds between_evictions_of_a_pod{1};

}  // namespace

void WaveRun::begin(Errand& errand, bool evicted) {
  errand.leg->stage = Leg::Stage::begun;
  errand.leg->report.evicted = evicted;
  errand.leg->remark.clear();
  errand.announced = false;
  errand.since = now();
}

void WaveRun::create_all() {
  for (Errand& errand : errands_) {
    const Creation* creation = errand.leg->creation;
    if (creation == nullptr) continue;
    context_.api.heed_stop();
    if (!failure_ && !created_.contains(creation)) {
      try {
        create_work(context_.api, *creation, context_.itinerary.id(), context_.steered);
        created_.insert(creation);
      } catch (const Interrupted&) {
        throw;
      } catch (const Halt& halt) {
        failure_ = halt.what();
      }
    }
    if (errand.leg->stage == Leg::Stage::due && created_.contains(creation)) begin(errand, false);
  }
}

/// One at a time, so that a slow eviction keeps no replacement waiting at its gate. Says whether it tried.
bool WaveRun::evict_one() {
  Errand* next = nullptr;
  for (Errand& errand : errands_) {
    const bool due = errand.leg->kind == Leg::Kind::eviction && errand.leg->stage == Leg::Stage::due;
    if (due && (next == nullptr || errand.last_try < next->last_try)) next = &errand;
  }
  if (failure_ || next == nullptr || now() - next->last_try < between_evictions_of_a_pod) return false;
  try_to_evict(*next);
  next->last_try = now();
  return true;
}

void WaveRun::try_to_evict(Errand& errand) {
  Group& group = groups_[errand.group];
  read(context_.api, group);
  const PodView* old = old_pod(errand);
  if (old == nullptr || !old->alive() || !context_.holds_lease()) return;
  context_.api.heed_stop();
  for (const PodView* pod : context_.pods.of(old->workload)) {
    if (!snapshot_.find_pod(pod->name)) errand.earlier.insert(pod->uid);
  }
  errand.must_be_ready |= old->ready;
  const std::string objection =
      context_.availability.objection(context_.pods, *old, group.controller, shares_[old->family()]);
  if (!objection.empty()) return put_off(errand, objection, true);
  try {
    using Result = EvictionReply::Result;
    const auto [result, message] = evict(context_.api.client(), *old);
    if (result == Result::accepted) return begin(errand, true);
    if (result == Result::unanswered) {
      errand.in_doubt = true;
      errand.leg->remark = "got no answer to its eviction, which may yet take effect";
      context_.availability.doubt(old->uid);
    }
    put_off(errand, message, result != Result::unanswered);
  } catch (const Halt& halt) {
    failure_ = halt.what();
  }
}

void WaveRun::put_off(Errand& errand, const std::string& reason, bool answered) {
  const std::string& pod = errand.leg->move().pod;
  errand.refused_since = errand.refused_since.value_or(now());
  errand.unanswered_since = answered ? std::nullopt : std::optional(errand.unanswered_since.value_or(now()));
  const Seconds waited = now() - (answered ? *errand.refused_since : *errand.unanswered_since);
  if (waited > (answered ? context_.options.budget_timeout : context_.options.api_timeout)) {
    failure_ = fmt::format("{} could not be evicted within the time limit: {}", pod, reason);
  } else if (waited > Seconds(2) && !std::exchange(errand.announced, true)) {
    say(fmt::format("Waiting to evict {}: {}", pod, reason));
  }
}

/// A pod may also leave by another's doing, or by an eviction that got no answer.
void WaveRun::note_departure(Errand& errand) {
  Leg& leg = *errand.leg;
  const PodView* old = old_pod(errand);
  if (leg.stage == Leg::Stage::due && leg.creation == nullptr && (old == nullptr || !old->alive())) {
    begin(errand, errand.in_doubt);
    const PodView* last_seen = context_.pods.find(errand.old_uid);
    if (last_seen != nullptr && last_seen->succeeded && errand.spec->controller == Controller::job) {
      leg.remark = "had finished before its turn";
      context_.itinerary.end(leg, nullptr);
    }
  }
  if (old != nullptr && !errand.sticks && leg.stage != Leg::Stage::due) room_freed_ = errand.old_seen = now();
}

}  // namespace stowage
