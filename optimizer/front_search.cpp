#include "optimizer/front_search.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "optimizer/baselines.hpp"
#include "optimizer/new_node_names.hpp"
#include "optimizer/pareto_search.hpp"
#include "optimizer/run_plans.hpp"
#include "optimizer/steady_aim.hpp"
#include "planner/exposure.hpp"
#include "planner/random.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

constexpr std::uint64_t stream_of_rounds = 5;
constexpr int batches_between_rounds = 2;
constexpr int rounds_after_mending = 2;

Archive::Shape shape_for(const Model& model, const Outcome& today, const std::vector<Baseline>& baselines) {
  const SearchSettings& search = model.problem().settings().search;
  Archive::Shape shape{resolution_for(model, today.summary.objectives), search.front_size};
  if (search.focus != Objectives{}) shape.aims.push_back({.weights = search.focus});
  shape.aims.push_back(steady_aim(model));
  for (const Baseline& baseline : baselines)
    shape.prices.push_back(baseline.result.objectives[Objective::resource]);
  return shape;
}

}  // namespace

FrontSearch::Ground::Ground(const Model& model, const PlanSteps& start, const RunControl& control) {
  // The bound may have half of the time, since the choice of nodes needs the same program.
  Effort limit;
  if (control.deadline) limit.deadline = Clock::now() + (*control.deadline - Clock::now()) / 2;
  side_by_side({[&] { planner = std::make_unique<Planner>(model, start, limit); },
                [&] {
                  today = do_nothing(model);
                  const Clock::time_point began = Clock::now();
                  add_exposure(model, today.steps, today.summary);
                  exposure_seconds = std::chrono::duration<double>(Clock::now() - began).count();
                }});
}

FrontSearch::FrontSearch(const Model& model, Checkpoint known, const RunControl& control, Workers& workers,
                         const Relaxation* catalog)
    : model_(model),
      control_(control),
      workers_(workers),
      known_(std::move(known)),
      schedule_(model.problem(), WorkBudget(model.problem(), known_.evaluations_before), control.deadline,
                workers.count()),
      ground_(model, known_.start.steps, control),
      planner_(*ground_.planner),
      bounds_(catalog != nullptr ? *catalog : planner_.relaxation()),
      space_(model, planner_.price_bound(), known_.start.summary.objectives[Objective::resource]),
      box_(model, ground_.today.summary.objectives, planner_.price_bound()),
      policies_(model, space_, schedule_.budget(), model.problem().settings().search.seed),
      archive_(shape_for(model, ground_.today, known_.baselines), std::move(known_.front)) {
  if (control.start_from != nullptr) earlier_.emplace(*control.start_from, model, known_.shortlist);
  // An earlier release had other policies.
  std::erase_if(known_.samples, [&](const Sample& sample) { return std::ssize(sample.x) != space_.size(); });
  schedule_.keep_back(ground_.exposure_seconds);
}

/// A resumed run keeps to what its first batch did. Only mending gives plans with no policy and no baseline.
bool FrontSearch::should_only_mend() const {
  if (known_.history.size() > 1)
    return known_.evaluations == 0 && known_.baselines.empty() && archive_.plans().size() > 1;
  if (!earlier_ || !schedule_.budget().may_stall || schedule_.fills_time()) return false;
  const auto reason = earlier_->why_stale(ground_.today.summary, bounds_);
  if (reason && control_.warn)
    control_.warn("the run to start from is not enough, so a whole search follows: " + *reason);
  return !reason;
}

void FrontSearch::run() {
  only_mends_ = should_only_mend();
  if (known_.history.empty()) end_batch("duties");
  if (known_.history.size() == 1 && !open()) return;
  if (only_mends_) {
    // On a small cluster one pod more can make another set of nodes the cheapest.
    while (planner_.single_nodes_matter() && known_.local_rounds < rounds_after_mending) {
      if (!search_locally(known_.local_rounds)) return;
    }
    completed_ = true;
  }
  while (!completed_) {
    const int policies = schedule_.policies_next(known_.history);
    const int rounds = rounds_since_policies(known_.history);
    // The first round comes before the surrogates' first fit, which learns from it.
    const bool round_is_due =
        known_.evaluations >= policies_.learning() && rounds == 0 &&
        (known_.local_rounds == 0 || batches_since_round(known_.history) >= batches_between_rounds);
    if (policies > 0) {
      if (!(round_is_due ? search_locally(std::nullopt) : evaluate_policies(policies))) return;
      continue;
    }
    if (known_.accuracy.empty() && known_.evaluations >= WorkBudget::batch)
      known_.accuracy = policies_.accuracy(known_.samples);
    completed_ = !schedule_.another_round(rounds, rounds_in_vain_);
    if (!completed_ && !search_locally(rounds)) {
      completed_ = schedule_.fills_time();
      return;
    }
  }
}

/// None when the run was stopped. The checkpoint must then be as if this batch had never begun, so it is
/// saved before the batch's plans join the front.
std::optional<std::vector<TaskResult>> FrontSearch::do_batch(std::span<Task> tasks) {
  const std::vector<PlanSummary> front = archive_.summaries();
  for (Task& task : tasks) task.front = front;
  std::vector<TaskResult> results = workers_.run(planner_, tasks, {0, schedule_.last_call(), control_.stop});
  if (!stopped()) return results;
  save();
  absorb(tasks, std::move(results));
  return std::nullopt;
}

/// Returns how many plans joined the front.
int FrontSearch::absorb(std::span<const Task> tasks, std::vector<TaskResult> results) {
  int added = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    schedule_.note(results[i]);
    policies_.learn(tasks[i], results[i], known_.start, known_.samples);
    for (const std::string& reason : results[i].rejected) {
      if (control_.warn) control_.warn("a plan was left out, as the verifier refused it: " + reason);
    }
    for (Outcome& plan : results[i].plans) added += archive_.offer(std::move(plan)) ? 1 : 0;
  }
  archive_.thin();
  // A tight plan's losses take longer to play through than today's, and the next batch may add plans. Bounds
  // over a catalog take about as long again.
  schedule_.keep_back((model_.problem().has_new_nodes() ? 2 : 1) *
                      std::max(1.5 * ground_.exposure_seconds, schedule_.wrap_up_seconds() / 4) *
                      static_cast<double>(archive_.plans().size() + WorkBudget::batch) / thread_count());
  return added;
}

/// The greedy plans join the front, so it is never worse than they are.
bool FrontSearch::open() {
  std::vector<Task> tasks;
  if (!only_mends_) {
    tasks = policies_.next(0, 1, {}, archive_);
    schedule_.pace_cheapest(tasks.front());
    std::vector<Task> greedy = baseline_tasks(model_.problem());
    schedule_.pace_baselines(greedy);
    std::ranges::move(greedy, std::back_inserter(tasks));
  }
  if (earlier_) {
    std::vector<Task> mending =
        earlier_->tasks(space_, archive_.shape().aims, schedule_.budget().policy_work);
    schedule_.pace_policies(mending, 0);
    // Mended plans come sooner than greedy ones, and are better.
    tasks.insert(tasks.begin() + (only_mends_ ? 0 : 1), mending.begin(), mending.end());
  }
  auto results = do_batch(tasks);
  if (!results) return false;
  known_.evaluations = !only_mends_ && results->front().started ? 1 : 0;
  known_.baselines = baselines_from(tasks, *results);
  for (const Baseline& baseline : known_.baselines)
    archive_.watch_price(baseline.result.objectives[Objective::resource]);
  absorb(tasks, std::move(*results));
  return end_batch("baselines");
}

bool FrontSearch::evaluate_policies(int count) {
  const bool learning = known_.evaluations < policies_.learning();
  std::vector<Task> tasks = policies_.next(known_.evaluations, count, known_.samples, archive_);
  schedule_.pace_policies(tasks, known_.evaluations);
  auto results = do_batch(tasks);
  if (!results) return false;
  known_.evaluations += static_cast<int>(std::ranges::count_if(*results, &TaskResult::started));
  absorb(tasks, std::move(*results));
  return end_batch(learning ? "policies" : "surrogates");
}

/// `closing` counts the rounds since the last policy, and is none while there are policies to come.
bool FrontSearch::search_locally(std::optional<int> closing) {
  const std::uint64_t seed = Random::stream(
      Random::stream(model_.problem().settings().search.seed, stream_of_rounds), known_.local_rounds);
  std::vector<Task> tasks = only_mends_ ? cheapening_round(planner_, archive_, space_, seed)
                                        : local_round(planner_, archive_, space_, seed, known_.local_rounds,
                                                      {schedule_.budget().sets(), schedule_.rung_factor()});
  schedule_.pace_round(tasks, closing);
  auto results = do_batch(tasks);
  if (!results) return false;
  // No later fit would learn from the closing rounds.
  const std::size_t samples = known_.samples.size();
  rounds_in_vain_ = absorb(tasks, std::move(*results)) > 0 ? 0 : rounds_in_vain_ + 1;
  if (closing) known_.samples.resize(samples);
  ++known_.local_rounds;
  return end_batch("local search");
}

bool FrontSearch::end_batch(std::string_view stage) {
  std::vector<Objectives> scores;
  for (const Outcome& plan : archive_.plans()) scores.push_back(plan.summary.objectives);
  known_.history.push_back({known_.evaluations, box_.hypervolume(scores)});
  if (control_.report_progress) {
    control_.report_progress(
        {stage, schedule_.share_done(known_.evaluations, rounds_since_policies(known_.history)),
         evaluations(), static_cast<int>(archive_.plans().size()), scores.front()[Objective::resource]});
  }
  // Near a deadline, saving could overrun it, and the run is about to be written anyway.
  const bool ending = control_.deadline && schedule_.share_done(0, 0) > 0.85;
  if (Clock::now() >= next_save_ && !ending) save();
  return !schedule_.out_of_time();
}

void FrontSearch::save() {
  if (!control_.save_checkpoint) return;
  const Clock::time_point start = Clock::now();
  known_.front = archive_.plans();
  control_.save_checkpoint(encode(known_));
  known_.front.clear();
  // Saving may take a fortieth of the run's time. When it happens has no bearing on the result.
  next_save_ = start + 40 * (Clock::now() - start);
}

Run FrontSearch::result() const {
  const Problem& problem = model_.problem();
  Run run;
  RunSummary& summary = run.summary;
  summary = {.settings = problem.settings(),
             .fingerprint = known_.fingerprint,
             .evaluations = evaluations(),
             .relative_prices = has_relative_prices(problem.snapshot()),
             .resolution = archive_.shape().resolution,
             .constant = constant_objectives(model_),
             .history = known_.history,
             .baselines = known_.baselines,
             .blockers = blockers_of(problem),
             .excused = excused_in(model_)};
  for (RunSummary::Progress& batch : summary.history) batch.evaluations += known_.evaluations_before;
  if (stopped() || !completed_)
    summary.stop = stopped() ? RunSummary::Stop::interrupted : RunSummary::Stop::time_limit;
  add_plans(run, model_, bounds_, ground_.today, known_.start, archive_, {0, schedule_.end(), control_.stop});
  for (std::size_t i = 0; i < known_.accuracy.size(); ++i) {
    summary.accuracy.push_back(
        {policies_.varying()[i], known_.accuracy[i].correlation, known_.accuracy[i].rmse});
  }
  name_new_nodes(run, problem.snapshot(), known_.shortlist);
  return run;
}

}  // namespace stowage
