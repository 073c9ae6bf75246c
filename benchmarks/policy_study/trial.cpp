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
  return {{resolution_for(testbed.model, testbed.today), search.front_size, search.focus}, {}};
}

}  // namespace

Testbed::Testbed(const Model& of)
    : model(of),
      schedule(model.problem(), std::nullopt, Threads().count()),
      today(do_nothing(model).summary.objectives),
      start(duties_of(model, schedule)),
      planner(model, start.steps),
      space(model, planner.price_bound(), start.summary.objectives[Objective::resource]),
      reference_box(model, today, planner.price_bound()) {
  std::ranges::copy_if(all_objectives, std::back_inserter(varying),
                       [&](Objective each) { return model.term(each).varies(); });
}

Trial::Trial(const Testbed& testbed, std::uint64_t seed)
    : testbed_(testbed), seed_(seed), archive_(archive_for(testbed)) {
  keep(testbed.start);
}

bool Trial::keep(Outcome plan) {
  if (plan.undone > testbed_.start.undone) return false;
  found_.push_back(plan.summary.objectives);
  archive_.offer(std::move(plan));
  return true;
}

void Trial::evaluate(std::span<const Point> policies) {
  std::vector<Task> tasks;
  for (const Point& policy : policies.first(std::min<std::size_t>(policies.size(), left()))) {
    tasks.push_back({.aim = testbed_.space.aim_of(policy),
                     .seed = Random::stream(seed_, samples_.size() + tasks.size()),
                     .work = testbed_.schedule.budget().policy_work});
  }
  auto policy = policies.begin();
  for (TaskResult& result : Threads().run(testbed_.planner, tasks, {})) {
    Sample& sample = samples_.emplace_back(Sample{.x = *policy++});
    sample.usable = !result.plans.empty() && keep(std::move(result.plans.front()));
    if (!sample.usable) continue;
    for (const Objective each : testbed_.varying) sample.f.push_back(sense_of(each) * found_.back()[each]);
  }
  archive_.thin();
}

void Trial::search_locally(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    std::vector<Task> tasks = local_round(archive_, testbed_.space, Random::stream(~seed_, round), round,
                                          {testbed_.schedule.budget().batch_size()});
    testbed_.schedule.pace_round(tasks, round);
    for (TaskResult& result : Threads().run(testbed_.planner, tasks, {})) {
      for (Outcome& plan : result.plans) keep(std::move(plan));
    }
    archive_.thin();
  }
}

double Trial::hypervolume_after(int evaluations) const {
  const auto usable = std::ranges::count_if(std::span(samples_).first(evaluations), &Sample::usable);
  return testbed_.reference_box.hypervolume(std::span(found_).first(1 + usable));
}

}  // namespace stowage::study
