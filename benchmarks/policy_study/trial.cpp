#include "benchmarks/policy_study/trial.hpp"

#include <algorithm>
#include <stdexcept>

#include "optimizer/pareto_search.hpp"
#include "optimizer/workers.hpp"
#include "planner/random.hpp"

namespace stowage::study {
namespace {

Outcome duties_of(const Model& model, const Schedule& schedule) {
  TaskResult verified;
  verify_into(verified, model, plan_duties(model, 1, {20 * schedule.budget().policy_work}).steps);
  if (verified.plans.empty())
    throw std::runtime_error("the verifier refused the first plan: " + verified.rejected.front());
  return std::move(verified.plans.front());
}

Archive archive_for(const Testbed& testbed) {
  const SearchSettings& search = testbed.model.problem().settings().search;
  return {{resolution_for(testbed.model, testbed.today), search.front_size}, {}};
}

}  // namespace

Testbed::Testbed(const Model& of)
    : model(of),
      schedule(model.problem(), WorkBudget(model.problem()), std::nullopt, Threads().count()),
      today(do_nothing(model).summary.objectives),
      start(duties_of(model, schedule)),
      planner(model, start.steps),
      space(model, planner.price_bound(), start.summary.objectives[Objective::resource]),
      reference_box(model, today, planner.price_bound()) {}

Trial::Trial(const Testbed& testbed, std::uint64_t seed)
    : testbed_(testbed),
      seed_(seed),
      policies_(testbed.model, testbed.space, testbed.schedule.budget(), seed),
      archive_(archive_for(testbed)) {
  keep(testbed.start);
}

void Trial::keep(Outcome plan) {
  if (plan.undone > testbed_.start.undone) return;
  found_.push_back(plan.summary.objectives);
  archive_.offer(std::move(plan));
}

std::vector<Sample> Trial::run(std::span<const Task> tasks) {
  std::vector<Sample> firsts;
  auto task = tasks.begin();
  for (TaskResult& result : Threads().run(testbed_.planner, tasks, {})) {
    const std::size_t first = samples_.size();
    policies_.learn(*task++, result, testbed_.start, samples_);
    firsts.push_back(samples_.at(first));
    for (Outcome& plan : result.plans) keep(std::move(plan));
    steps_.push_back({found_.size(), std::chrono::duration<double>(Clock::now() - start_).count()});
  }
  archive_.thin();
  return firsts;
}

std::vector<Sample> Trial::evaluate(std::span<const Point> policies) {
  std::vector<Task> tasks;
  for (const Point& policy : policies.first(std::min<std::size_t>(policies.size(), left())))
    tasks.push_back(
        policies_.task_for(testbed_.space.aim_of(policy), evaluated() + static_cast<int>(tasks.size())));
  return run(tasks);
}

void Trial::evaluate_next_batch() {
  const int count = evaluated() == 0 ? 1 : std::min(left(), testbed_.schedule.budget().batch_size());
  run(policies_.next(evaluated(), count, samples_, archive_));
}

void Trial::search_locally(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    std::vector<Task> tasks =
        local_round(testbed_.planner, archive_, testbed_.space, Random::stream(~seed_, round), round,
                    {testbed_.schedule.budget().sets()});
    testbed_.schedule.pace_round(tasks, round);
    for (TaskResult& result : Threads().run(testbed_.planner, tasks, {})) {
      for (Outcome& plan : result.plans) keep(std::move(plan));
    }
    archive_.thin();
  }
}

double Trial::hypervolume_after(int evaluations) const {
  return testbed_.reference_box.hypervolume(
      std::span(found_).first(evaluations == 0 ? 1 : steps_[evaluations - 1].plans));
}

}  // namespace stowage::study
