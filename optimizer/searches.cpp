#include "optimizer/searches.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "optimizer/front_search.hpp"
#include "optimizer/new_node_names.hpp"
#include "planner/exposure.hpp"
#include "planner/market/market.hpp"
#include "planner/replay.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

/// What a run knows before it has searched: the plan that does the duties.
Checkpoint begin(const Model& model, const RunControl& control) {
  const Problem& problem = model.problem();
  if (control.report_progress) control.report_progress({"duties"});
  // Making room is the only part that could take long, so only that is held to the clock.
  Effort effort{.work = 20 * WorkBudget(problem).policy_work, .stop = control.stop};
  if (control.deadline) effort.deadline = Clock::now() + (*control.deadline - Clock::now()) / 4;
  TaskResult verified;
  verify_into(verified, model, plan_duties(model, problem.settings().search.seed, effort).steps);
  if (verified.plans.empty() && control.warn)
    control.warn("the verifier refused the first plan: " + verified.rejected.front());
  Checkpoint known{.start = verified.plans.empty() ? do_nothing(model) : std::move(verified.plans.front())};
  known.front = {known.start};
  return known;
}

/// An earlier release had fewer rules, so its checkpoint may hold plans that are now refused.
bool still_holds(const Model& model, const Checkpoint& known) {
  const auto is_valid = [&](const Outcome& plan) { return !replay(model, plan.steps).violation; };
  return is_valid(known.start) && std::ranges::all_of(known.front, is_valid);
}

/// The checkpoint to go on from, if the control has one.
std::optional<Checkpoint> resumed(const RunControl& control, const std::string& snapshot,
                                  const std::string& settings) {
  if (control.resume_from.empty()) return std::nullopt;
  Checkpoint known = decode_checkpoint(control.resume_from);
  if (known.fingerprint != snapshot) throw InputError("the run to resume was made from another snapshot");
  if (known.settings != settings) {
    throw InputError(
        "the run to resume was made with other settings: give the same config, --allow, --evaluations and "
        "--seed");
  }
  return known;
}

/// The control for the part of a run that lies between two shares of its progress.
RunControl part_of(RunControl control, double from, double to) {
  if (!control.report_progress) return control;
  control.report_progress = [report = control.report_progress, from, to](RunProgress progress) {
    progress.share_done = from + (to - from) * progress.share_done;
    report(progress);
  };
  return control;
}

/// A share of the time that is left.
std::optional<Clock::time_point> after_share(const RunControl& control, double share) {
  if (!control.deadline) return std::nullopt;
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>((*control.deadline - Clock::now()) * share);
}

bool does_all_duties(const Outcome& plan) {
  return plan.steps.left_pending.empty() && plan.steps.left_on_fatal_nodes.empty();
}

/// The plan that does the duties buys nodes only if it does them better for that.
Outcome start_with(const Model& wider, const Outcome& without, const RunControl& control) {
  if (does_all_duties(without)) return without;
  Outcome with = begin(wider, control).start;
  if (with.undone >= without.undone || !with.summary.purchase) return without;
  std::vector<std::string> pods;
  for (const auto left : {&PlanSteps::left_pending, &PlanSteps::left_on_fatal_nodes}) {
    for (const PodId pod : without.steps.*left) {
      if (!std::ranges::binary_search(with.steps.*left, pod))
        pods.push_back(wider.problem().snapshot().pods[pod].name);
    }
  }
  if (!control.warn) return with;
  control.warn(fmt::format(
      "no node has room for {}, so every plan has nodes bought for that, at first for {:.0f}% of today's "
      "price. To rule out large ones, use exclude_types in provision.pools; to buy none, give the catalog "
      "as --prices",
      some_of(pods), 100 * with.summary.purchase->price / std::max(wider.problem().price_today(), 1e-9)));
  return with;
}

Plan named_alone(const Model& model, Outcome plan, std::span<const Provision> shortlist) {
  const Problem& problem = model.problem();
  plan.steps.outages = outages_in(problem, steps_of(plan.steps, problem));
  Run run{.summary = {.settings = problem.settings(), .plans = {std::move(plan.summary)}},
          .roster = roster_of(problem),
          .steps = {std::move(plan.steps)}};
  name_new_nodes(run, problem.snapshot(), shortlist);
  return named_plan(run.summary, run.roster, 0, run.steps.front());
}

class Searches {
 public:
  Searches(const Model& model, RunControl control, Workers& workers)
      : model_(model), control_(std::move(control)), workers_(workers) {}

  Run run() {
    const std::string snapshot = fingerprint_of(model_.problem().snapshot());
    const std::string settings = fingerprint_of(model_.problem().settings());
    std::optional<Checkpoint> known = resumed(control_, snapshot, settings);
    if (known && known->shortlist.empty() && !still_holds(model_, *known)) {
      warn("the run to resume has plans that this release refuses, so the search starts anew");
      known.reset();
    }
    is_fresh_ = !known;
    if (!known) known = begin(model_, control_);
    known->fingerprint = snapshot;
    known->settings = settings;

    std::vector<std::string> warnings;
    std::vector<Offer> offers = offers_for(model_.problem(), warnings);
    for (const std::string& warning : warnings) warn(warning);
    if (offers.empty()) return search(model_, std::move(*known), control_)->result();
    Market market(model_.problem(), std::move(offers), control_.extensions);
    return with_catalog(market, std::move(*known));
  }

 private:
  static constexpr double share_of_repacking = 0.5;

  void warn(const std::string& warning) const {
    if (control_.warn) control_.warn(warning);
  }

  bool stopped() const { return control_.stop != nullptr && control_.stop->load(); }

  /// `control` must outlive the result.
  std::unique_ptr<FrontSearch> search(const Model& model, Checkpoint known, RunControl& control,
                                      const Relaxation* catalog = nullptr) {
    // Duties that were cut short are nothing to resume from.
    if (is_fresh_ && stopped()) control.save_checkpoint = nullptr;
    is_fresh_ = false;
    workers_.prepare(known.start.steps, known.shortlist);
    auto front = std::make_unique<FrontSearch>(model, std::move(known), control, workers_, catalog);
    front->run();
    return front;
  }

  Run with_catalog(Market& market, Checkpoint known) {
    const Problem& problem = model_.problem();
    const Run* earlier = control_.start_from;
    const bool is_second = !known.shortlist.empty();
    const std::vector<Provision> shortlist =
        is_second
            ? known.shortlist
            : market.shortlist(earlier != nullptr ? earlier->roster.new_nodes : std::span<const Provision>(),
                               {.deadline = after_share(control_, 0.15)});
    if (shortlist.empty()) return search(model_, std::move(known), control_)->result();
    const Snapshot wider = with_absent_nodes(problem.snapshot(), shortlist);
    const Model model(wider, problem.settings(), control_.extensions);

    Checkpoint second =
        is_second ? known
                  : Checkpoint{known.fingerprint, known.settings, start_with(model, known.start, control_)};
    second.shortlist = shortlist;
    if (!is_second) second.front = {second.start};
    const Relaxation& catalog = market.relaxation_for(end_of(model.problem(), second.start.steps),
                                                      {.deadline = after_share(control_, 0.15)});
    const bool will_mend =
        earlier != nullptr && !control_.deadline && problem.settings().search.evaluations == 0 &&
        !EarlierRun(*earlier, model, shortlist).why_stale(do_nothing(model).summary, catalog);
    // Where duties need a new node, no plan without one belongs to the front.
    const bool repacks = !second.start.summary.purchase && !will_mend;
    if (repacks && !is_second) {
      RunControl first = part_of(control_, 0, share_of_repacking);
      first.deadline = after_share(control_, share_of_repacking);
      first.start_from = nullptr;
      const auto repacked = search(model_, std::move(known), first);
      if (stopped()) return without_bounds(repacked->result());
      second.front = repacked->front();
      second.evaluations_before = repacked->evaluations();
    }
    RunControl rest = part_of(control_, repacks ? share_of_repacking : 0, 1);
    return search(model, std::move(second), rest, &catalog)->result();
  }

  /// They would not cover the catalog.
  static Run without_bounds(Run run) {
    run.summary.price_bound.reset();
    for (PlanSummary& plan : run.summary.plans) plan.least_moves.reset();
    return run;
  }

  const Model& model_;
  RunControl control_;
  Workers& workers_;
  bool is_fresh_ = true;
};

}  // namespace

Run run_searches(const Model& model, const RunControl& control, Workers& workers) {
  return Searches(model, control, workers).run();
}

Plan plan_for_duties(const Snapshot& snapshot, const Settings& settings, const RunControl& control) {
  const Model model(snapshot, settings, control.extensions);
  const Outcome without = begin(model, control).start;
  std::vector<std::string> warnings;
  std::vector<Offer> offers;
  if (!does_all_duties(without)) offers = offers_for(model.problem(), warnings);
  if (offers.empty()) return named_alone(model, without, {});
  const std::vector<Provision> shortlist =
      Market(model.problem(), std::move(offers), control.extensions).shortlist({}, {.stop = control.stop});
  const Snapshot with_offers = with_absent_nodes(snapshot, shortlist);
  const Model wider(with_offers, settings, control.extensions);
  return named_alone(wider, start_with(wider, without, control), shortlist);
}

}  // namespace stowage
