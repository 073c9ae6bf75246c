#include "optimizer/front_search.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "optimizer/baselines.hpp"
#include "optimizer/pareto_search.hpp"
#include "optimizer/reference_box.hpp"
#include "planner/exposure.hpp"
#include "planner/random.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

/// Streams of seeds.
enum : std::uint64_t { for_extremes = 1, for_hypercube, for_policies, for_proposals, for_rounds };

Archive::Shape shape_for(const Model& model, const Outcome& today, const std::vector<Baseline>& baselines) {
  const SearchSettings& search = model.problem().settings().search;
  Archive::Shape shape{resolution_for(model, today.summary.objectives), search.front_size, search.focus};
  for (const Baseline& baseline : baselines) shape.rivals.push_back(baseline.result);
  return shape;
}

}  // namespace

FrontSearch::FrontSearch(const Model& model, Checkpoint known, const RunControl& control, Workers& workers)
    : model_(model),
      control_(control),
      workers_(workers),
      known_(std::move(known)),
      schedule_(model.problem(), control.deadline, workers.count()),
      today_(do_nothing(model)),
      planner_(model, known_.start.steps),
      space_(model, planner_.price_bound(), known_.start.summary.objectives[Objective::resource]),
      archive_(shape_for(model, today_, known_.baselines), std::move(known_.front)) {
  for (const Objective objective : all_objectives) {
    if (model.term(objective).varies()) varying_.push_back(objective);
  }
  const Clock::time_point start = Clock::now();
  add_exposure(model, today_.steps, today_.summary);
  exposure_seconds_ = std::chrono::duration<double>(Clock::now() - start).count();
}

std::uint64_t FrontSearch::seed(std::uint64_t stage, std::uint64_t index) const {
  return Random::stream(Random::stream(model_.problem().settings().search.seed, stage), index);
}

void FrontSearch::run() {
  if (known_.history.empty()) end_batch("duties");
  if (known_.history.size() == 1 && !run_baselines()) return;
  if (known_.evaluations == 0 && !evaluate_extremes()) return;
  if (known_.local_rounds == 0 && !evaluate_policies()) return;
  search_locally();
}

/// None when the run was stopped. The checkpoint must then be as if this batch had never begun, so it is
/// saved before the batch's plans join the front.
std::optional<std::vector<TaskResult>> FrontSearch::do_batch(std::span<const Task> tasks) {
  std::vector<TaskResult> results = workers_.run(planner_, tasks, {0, schedule_.last_call(), control_.stop});
  if (!stopped()) return results;
  save();
  absorb(std::move(results));
  return std::nullopt;
}

/// Returns how many plans joined the front.
int FrontSearch::absorb(std::vector<TaskResult> results) {
  int added = 0;
  for (TaskResult& result : results) {
    schedule_.note(result);
    for (const std::string& reason : result.rejected) {
      if (control_.warn) control_.warn("a plan was left out, as the verifier refused it: " + reason);
    }
    for (Outcome& plan : result.plans) added += archive_.offer(std::move(plan)) ? 1 : 0;
  }
  archive_.thin();
  // The next batch may add plans, and a tight plan's losses take longer to play through than today's.
  schedule_.keep_back(2 * exposure_seconds_ *
                      static_cast<double>(archive_.plans().size() + WorkBudget::batch) / thread_count());
  return added;
}

/// The greedy plans join the front, so it is never worse than they are.
bool FrontSearch::run_baselines() {
  std::vector<Task> tasks = baseline_tasks();
  schedule_.pace_baselines(tasks);
  auto results = do_batch(tasks);
  if (!results) return false;
  known_.baselines = baselines_from(tasks, *results);
  for (const Baseline& baseline : known_.baselines) archive_.add_rival(baseline.result);
  absorb(std::move(*results));
  end_batch("baselines");
  return !schedule_.out_of_time();
}

bool FrontSearch::evaluate_extremes() {
  std::vector<Aim> aims = {space_.extreme(Objective::resource)};
  if (archive_.shape().focus != Objectives{}) aims.push_back(space_.at_rates(archive_.shape().focus));
  if (!known_.baselines.empty()) aims.push_back(space_.gentlest_within(archive_.price_to_beat()));
  for (const Objective objective : varying_) {
    if (objective != Objective::resource) aims.push_back(space_.extreme(objective));
  }
  aims.resize(schedule_.policies_next(0, static_cast<int>(aims.size())));
  std::vector<Task> tasks;
  tasks.reserve(aims.size());
  for (Aim& aim : aims) {
    tasks.push_back({.aim = std::move(aim),
                     .seed = seed(for_extremes, tasks.size()),
                     .work = schedule_.budget().policy_work});
  }
  schedule_.pace_policies(tasks, 0);
  // The cheapest plan is the hardest to find, and the one that operators look at first.
  tasks.front().work *= 4;
  tasks.front().seconds *= 4;
  auto results = do_batch(tasks);
  if (!results) return false;
  known_.evaluations = static_cast<int>(std::ranges::count_if(*results, &TaskResult::started));
  absorb(std::move(*results));
  end_batch("policies");
  return !schedule_.out_of_time();
}

bool FrontSearch::evaluate_policies() {
  const int batches =
      std::clamp((2 * space_.size() + schedule_.budget().batch_size() / 2) / schedule_.budget().batch_size(),
                 1, std::max(schedule_.budget().evaluations / (3 * schedule_.budget().batch_size()), 1));
  const std::vector<Point> hypercube =
      latin_hypercube(space_.size(), batches * schedule_.budget().batch_size(), seed(for_hypercube, 0));
  while (const int count = schedule_.policies_next(known_.evaluations, schedule_.budget().batch_size())) {
    const std::size_t sampled = known_.samples.size();
    const bool learning = sampled + count <= hypercube.size();
    const std::vector<Point> policies =
        learning ? std::vector(hypercube.begin() + std::ssize(known_.samples),
                               hypercube.begin() + std::ssize(known_.samples) + count)
                 : propose(known_.samples, count, seed(for_proposals, 0)).points;
    std::vector<Task> tasks;
    tasks.reserve(policies.size());
    for (const Point& policy : policies) {
      tasks.push_back({.aim = space_.aim_of(policy),
                       .seed = seed(for_policies, sampled + tasks.size()),
                       .work = schedule_.budget().policy_work});
    }
    schedule_.pace_policies(tasks, known_.evaluations);
    auto results = do_batch(tasks);
    if (!results) return false;
    for (int i = 0; i < count && (*results)[i].started; ++i) {
      const std::vector<Outcome>& plans = (*results)[i].plans;
      const bool usable = !plans.empty() && plans.front().undone <= known_.start.undone;
      known_.samples.push_back(
          {policies[i], usable ? minimised(plans.front().summary.objectives) : Point{}, usable});
      ++known_.evaluations;
    }
    absorb(std::move(*results));
    end_batch(learning ? "policies" : "surrogates");
    if (schedule_.out_of_time()) return false;
  }
  if (known_.samples.size() >= WorkBudget::batch)
    known_.accuracy = propose(known_.samples, 0, seed(for_proposals, 0)).accuracy;
  return true;
}

void FrontSearch::search_locally() {
  for (int in_vain = 0; schedule_.another_round(known_.local_rounds, in_vain);) {
    std::vector<Task> tasks =
        local_round(archive_, space_, seed(for_rounds, known_.local_rounds), known_.local_rounds,
                    {schedule_.budget().batch_size(), schedule_.rung_factor()});
    schedule_.pace_round(tasks, known_.local_rounds);
    auto results = do_batch(tasks);
    if (!results) return;
    in_vain = absorb(std::move(*results)) > 0 ? 0 : in_vain + 1;
    ++known_.local_rounds;
    end_batch("local search");
    if (schedule_.out_of_time()) return;
  }
}

void FrontSearch::end_batch(std::string_view stage) {
  known_.history.push_back({known_.evaluations, hypervolume_of_front()});
  if (control_.report_progress) {
    control_.report_progress({stage, schedule_.share_done(known_.evaluations, known_.local_rounds),
                              known_.evaluations, static_cast<int>(archive_.plans().size()),
                              archive_.plans().front().summary.objectives[Objective::resource]});
  }
  // Near a deadline, saving could overrun it, and the run is about to be written anyway.
  const bool ending = control_.deadline && schedule_.share_done(0, 0) > 0.85;
  if (Clock::now() >= next_save_ && !ending) save();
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

Point FrontSearch::minimised(const Objectives& scores) const {
  Point point;
  for (const Objective objective : varying_) point.push_back(sense_of(objective) * scores[objective]);
  return point;
}

double FrontSearch::hypervolume_of_front() const {
  std::vector<Objectives> scores;
  for (const Outcome& plan : archive_.plans()) scores.push_back(plan.summary.objectives);
  return ReferenceBox(model_, today_.summary.objectives, planner_.price_bound()).hypervolume(scores);
}

Run FrontSearch::result() const {
  const Problem& problem = model_.problem();
  Run run{.roster = roster_of(problem)};
  RunSummary& summary = run.summary;
  summary = {.settings = problem.settings(),
             .fingerprint = known_.fingerprint,
             .evaluations = known_.evaluations,
             .relative_prices = has_relative_prices(problem.snapshot()),
             .resolution = archive_.shape().resolution,
             .constant = constant_objectives(model_),
             .history = known_.history,
             .baselines = known_.baselines,
             .blockers = blockers_of(problem),
             .excused = excused_in(model_)};
  if (stopped()) {
    summary.stop = RunSummary::Stop::interrupted;
  } else if (schedule_.cut_short(known_.evaluations, known_.local_rounds)) {
    summary.stop = RunSummary::Stop::time_limit;
  }
  // The bound is for the pods that the first plan places and rescues, and a later plan may have chosen
  // others.
  const PlanSteps& cheapest = archive_.plans().front().steps;
  if (std::ranges::includes(known_.start.steps.left_pending, cheapest.left_pending) &&
      std::ranges::includes(known_.start.steps.left_on_fatal_nodes, cheapest.left_on_fatal_nodes) &&
      archive_.plans().front().summary.objectives[Objective::resource] >=
          planner_.price_bound() * (1 - 1e-9)) {
    summary.price_bound = std::floor(planner_.price_bound() * 1e6) / 1e6;
  }
  const auto add = [&](const Outcome& plan) {
    summary.plans.push_back(plan.summary);
    summary.plans.back().id = static_cast<int>(run.steps.size());
    run.steps.push_back(plan.steps);
  };
  add(today_);
  std::ranges::for_each(archive_.plans(), add);
  for_each_in_parallel(archive_.plans().size(), [&](std::size_t at) {
    add_exposure(model_, run.steps[at + 1], summary.plans[at + 1]);
  });
  for (std::size_t i = 0; i < known_.accuracy.size(); ++i) {
    summary.accuracy.push_back({varying_[i], known_.accuracy[i].correlation, known_.accuracy[i].rmse});
  }
  return run;
}

}  // namespace stowage
