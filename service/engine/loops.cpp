#include "service/engine/loops.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "formats/plan/plan_file.hpp"
#include "live/apply/plan_progress.hpp"
#include "service/loop/stored_forms.hpp"
#include "service/refusal.hpp"

namespace stowage::service {
namespace {

/// Nodes take minutes to go, and an autoscaler may bring some back.
constexpr Seconds price_is_watched_for = std::chrono::hours(1);

/// Among so many of the latest rounds with a plan, one is sought that was applied.
constexpr int rounds_looked_through = 20;

bool has_acted(const RoundRecord& round) { return round.moved.has_value(); }

RoundState state_after(const Outcome& outcome) {
  if (outcome.state == WorkState::succeeded)
    return outcome.reason.empty() ? RoundState::applied : RoundState::partial;
  return outcome.state == WorkState::failed ? RoundState::failed : RoundState::dropped;
}

/// For whoever is to approve its plan.
std::string worth_of(const RoundRecord& round) {
  const double share = round.price > 0 ? round.promised / round.price : 0;
  if (std::abs(share) < 1e-9) return fmt::format("The price stays, and {}.", round.reason);
  return fmt::format("The price {} by {:.1f}%, as {}.", share > 0 ? "falls" : "rises", 100 * std::abs(share),
                     round.reason);
}

/// What a round set out to do is the first sentence of its reason.
void add_ending(RoundRecord& round, RoundState state, std::string_view ending, Time now) {
  round.state = state;
  round.until = now;
  if (!ending.empty())
    round.reason = fmt::format("{}, but {}", round.reason.substr(0, round.reason.find(". ")), ending);
}

}  // namespace

RoundReport::RoundReport(std::string cluster, RoundDecision decided, const Sightings& seen,
                         PodsOnFatalNodes stricken)
    : decision(std::move(decided)), sightings(stored_form(seen)) {
  RoundRecord& round = decision.round;
  round.cluster = std::move(cluster);
  if (!decision.plan) return;
  // What an operator rejects of a consolidation is the release of these nodes, by whichever moves.
  const std::string steps =
      decision.plan->release.empty() ? round.reason : fmt::to_string(fmt::join(decision.plan->release, "\n"));
  PlanAccount account = account_of(*decision.plan, std::move(stricken));
  account.why = worth_of(round);
  plan = {.cluster = round.cluster,
          .kind = round.kind,
          .moves = round.moves,
          .expires = round.deadline.value_or(Time()),
          .reason = worth_of(round),
          .steps = steps,
          .plan = plan_json(*std::exchange(decision.plan, std::nullopt)),
          .account = std::move(account)};
}

Loops::Loops(Store& store, Proposals& proposals, const ServicePolicy& policy)
    : store_(store),
      proposals_(proposals),
      policy_(policy),
      loop_policy_(policy.loop.value_or(LoopPolicy{})) {
  reload();
}

void Loops::reload() {
  known_.clear();
  for (LoopRecord& loop : store_.loops())
    known_[loop.cluster] = {parse_ledger(loop.ledger), std::move(loop.sightings)};
  ++revision_;
}

Ledger Loops::ledger_of(const std::string& cluster) const {
  return known_.contains(cluster) ? known_.at(cluster).ledger : Ledger{};
}

std::string Loops::sightings_of(const std::string& cluster) const {
  return known_.contains(cluster) ? known_.at(cluster).sightings : "";
}

void Loops::change(const std::string& cluster, const std::function<void(Ledger&)>& edit) {
  const auto [known, is_new] = known_.try_emplace(cluster);
  Ledger ledger = known->second.ledger;
  edit(ledger);
  if (!is_new && ledger == known->second.ledger) return;
  store_.set_ledger(cluster, stored_form(ledger));
  known->second.ledger = std::move(ledger);
  ++revision_;
}

void Loops::save(RoundRecord& round) {
  round.id = store_.put(round);
  ++revision_;
}

std::optional<RoundRecord> Loops::open_round(const std::string& cluster) {
  std::vector<RoundRecord> rounds = store_.rounds({cluster, true});
  return rounds.empty() || !is_open(rounds.front().state) ? std::nullopt
                                                          : std::optional(std::move(rounds.front()));
}

std::optional<RoundRecord> Loops::last_applied(const std::string& cluster) {
  std::vector<RoundRecord> rounds = store_.rounds({cluster, true, 0, rounds_looked_through});
  const auto found = std::ranges::find_if(rounds, has_acted);
  return found == rounds.end() ? std::nullopt : std::optional(std::move(*found));
}

void Loops::see_price(const std::string& cluster, double price, Time now) {
  std::optional<RoundRecord> round = last_applied(cluster);
  if (!round || now < round->until || (round->seen && now - round->until > price_is_watched_for)) return;
  if (std::exchange(round->seen, round->price - price) != round->price - price) save(*round);
}

void Loops::add(RoundRecord& round) {
  const std::vector<RoundRecord> latest = store_.rounds({round.cluster});
  const bool repeats = !latest.empty() && round.state <= RoundState::advised &&
                       latest.front().state == round.state && latest.front().reason == round.reason;
  if (!repeats) return save(round);
  round.id = latest.front().id;
  round.time = latest.front().time;
  store_.put(round);
}

void Loops::propose(RoundRecord& round, PlanRecord plan, Time now) {
  // Duties come before a consolidation that nobody has approved.
  if (const auto open = open_round(round.cluster); open && open->state == RoundState::waiting) {
    if (open->kind == round.kind) {
      round = *open;
      return;
    }
    proposals_.call_off(open->proposal, now);
  }
  const bool is_late = plan.expires != Time() && plan.expires <= now;
  round.proposal = is_late ? 0 : proposals_.add(std::move(plan), now);
  if (round.proposal == 0) {
    round = {.cluster = round.cluster,
             .time = round.time,
             .until = round.until,
             .reason = is_late ? "the window closed during the search"
                               : "another plan is being applied, or this one was rejected a short while ago",
             .price = round.price,
             .relative_prices = round.relative_prices};
    return add(round);
  }
  round.state = RoundState::waiting;
  save(round);
  change(round.cluster, [&](Ledger& ledger) { ledger.last_plan = round.proposal; });
  if (policy_.auto_apply) proposals_.approve(round.proposal, now);
  round = store_.round_of_plan(round.proposal).value();
}

RoundRecord Loops::record(RoundReport report, Time now) {
  RoundDecision& decision = report.decision;
  RoundRecord& round = decision.round;
  const std::string cluster = round.cluster;
  see_price(cluster, round.price, round.time);
  change(cluster, [&](Ledger& ledger) {
    ledger.forget_the_past(now);
    ledger.released = std::move(decision.released);
    ledger.rivals = std::move(decision.rivals);
    ledger.rest(decision.reopen, now + loop_policy_.node_cooldown);
    if (!decision.stop.empty()) ledger.stopped = decision.stop;
    if (report.plan) ledger.grade_before = decision.grade;
  });
  Known& known = known_.at(cluster);
  if (known.sightings != report.sightings) {
    store_.set_sightings(cluster, known.sightings = std::move(report.sightings));
    ++revision_;
  }
  if (round.state == RoundState::stopped) {
    if (const auto open = open_round(cluster); open && open->state == RoundState::waiting)
      call_off(cluster, now);
  }
  const bool may_act = !loop_policy_.only_advises && !known.ledger.is_paused();
  if (report.plan && may_act) {
    propose(round, std::move(*report.plan), now);
  } else if (!round.reason.empty()) {
    add(round);
  }
  return std::move(round);
}

void Loops::follow(const PlanRecord& plan, Time now) {
  std::optional<RoundRecord> round = store_.round_of_plan(plan.id);
  if (!round) return;
  if (plan.state == PlanState::waiting) round->state = RoundState::waiting;
  if (plan.state == PlanState::approved) round->state = RoundState::applying;
  if (plan.state == PlanState::expired)
    add_ending(*round, RoundState::dropped, "its plan expired or was called off", now);
  if (plan.state == PlanState::rejected) {
    add_ending(*round, RoundState::rejected, "an operator rejected that", now);
    const std::vector<std::string> nodes = parse_plan(plan.plan, "a stored plan").release;
    change(plan.cluster, [&](Ledger& ledger) { ledger.rest(nodes, now + std::chrono::days(1)); });
  }
  save(*round);
}

void Loops::settle(const WorkRecord& work, const Outcome& outcome, Time now) {
  std::optional<RoundRecord> round = store_.round_of_plan(work.proposal);
  if (!round || !is_open(round->state)) return;
  if (outcome.state == WorkState::started) {
    std::string id = PlanProgress(parse_plan(proposals_.get(work.proposal).plan, "a stored plan")).id();
    return change(work.cluster, [&](Ledger& ledger) { ledger.begin(*round, std::move(id), now); });
  }
  const bool was_begun = !ledger_of(work.cluster).applying.empty();
  add_ending(*round, state_after(outcome), outcome.reason, now);
  if (was_begun && outcome.effects) round->moved = outcome.effects->moves;
  save(*round);
  change(work.cluster, [&](Ledger& ledger) {
    ledger.end(*round, outcome.effects, loop_policy_, now);
    if (round->state != RoundState::failed) return;
    ledger.stopped = "an apply failed: " + outcome.reason;
    ledger.stops_duties = true;
  });
}

void Loops::call_off(const std::string& cluster, Time now) {
  if (const auto open = open_round(cluster); open && open->proposal != 0)
    proposals_.call_off(open->proposal, now);
}

void Loops::pause(const std::string& cluster, Time now) {
  change(cluster, [](Ledger& ledger) { ledger.paused = true; });
  call_off(cluster, now);
}

void Loops::resume(const std::string& cluster, Time now) {
  if (!ledger_of(cluster).annotation.empty())
    throw Refusal(Refusal::conflict,
                  "the annotation stowage/paused holds it; use `stowage operate --resume`");
  change(cluster, [&](Ledger& ledger) { ledger.resume(now); });
}

void Loops::annotate(const std::string& cluster, const std::string& paused, const std::string& resumed,
                     Time now) {
  change(cluster, [&](Ledger& ledger) {
    ledger.annotation = paused;
    if (std::exchange(ledger.resumed, resumed) != resumed && !resumed.empty()) ledger.resume(now);
  });
  if (!paused.empty()) call_off(cluster, now);
}

void Loops::restore(const LoopRecord& loop, const std::vector<RoundRecord>& rounds, Time now) {
  Ledger ledger = parse_ledger(loop.ledger);
  // Whatever we had under way, the other process has dealt with.
  if (ledger.applying != ledger_of(loop.cluster).applying ||
      (!rounds.empty() && !store_.round_at(loop.cluster, rounds.back().time)))
    abandon(loop.cluster, now);
  store_.number_plans_after(ledger.last_plan);
  change(loop.cluster, [&](Ledger& ours) { ours = std::move(ledger); });
  store_.set_sightings(loop.cluster, known_.at(loop.cluster).sightings = loop.sightings);
  for (RoundRecord round : rounds) {
    const std::optional<RoundRecord> ours = store_.round_at(loop.cluster, round.time);
    if (ours && (ours->until > round.until && !is_open(ours->state) && is_open(round.state))) continue;
    round.cluster = loop.cluster;
    round.id = ours ? ours->id : 0;
    round.proposal = ours ? ours->proposal : 0;
    save(round);
  }
}

void Loops::abandon(const std::string& cluster, Time now) {
  std::optional<RoundRecord> round = open_round(cluster);
  if (round) {
    call_off(cluster, now);
    for (WorkRecord& work : store_.unfinished_work(cluster)) {
      if (work.proposal == 0 || work.proposal != round->proposal) continue;
      work.state = WorkState::cancelled;
      work.reason = "the process that had it ended";
      store_.update(work);
      proposals_.settle(work, now);
    }
    add_ending(*round, RoundState::dropped, "the process that had it ended", now);
    save(*round);
  }
  change(cluster, [&](Ledger& ledger) { ledger.end({}, {}, loop_policy_, now); });
}

LoopView Loops::view(const std::string& cluster) {
  if (!known_.contains(cluster))
    throw Refusal(Refusal::not_found,
                  fmt::format("no cluster named {:.80} has had a round", printable(cluster)));
  std::vector<RoundRecord> latest = store_.rounds({cluster});
  return {cluster, ledger_of(cluster),
          latest.empty() ? std::nullopt : std::optional(std::move(latest.front())), last_applied(cluster)};
}

std::vector<LoopView> Loops::views() {
  std::vector<LoopView> all;
  all.reserve(known_.size());
  for (const auto& [cluster, known] : known_) all.push_back(view(cluster));
  return all;
}

}  // namespace stowage::service
