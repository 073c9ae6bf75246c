#include "benchmarks/policy_study/methods.hpp"

#include <algorithm>

#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/batch_evaluators/member_bfe.hpp>
#include <pagmo/bfe.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include "planner/random.hpp"

namespace stowage::study {
namespace {

/// A trial as pagmo sees it. Points and objectives come a generation at a time, end to end.
struct PolicyProblem {
  Trial* trial = nullptr;

  std::size_t variables() const { return trial->testbed().space.size(); }
  std::size_t get_nobj() const { return trial->objective_count(); }
  std::pair<Point, Point> get_bounds() const { return {Point(variables(), 0), Point(variables(), 1)}; }
  Point fitness(const Point& policy) const { return batch_fitness(policy); }

  /// A policy that fails a duty, or comes after the last evaluation, is dominated by all others.
  Point batch_fitness(const Point& generation) const {
    std::vector<Point> policies;
    for (auto at = generation.begin(); at != generation.end(); at += std::ssize(policies.back()))
      policies.emplace_back(at, at + static_cast<std::ptrdiff_t>(variables()));
    const std::vector<Sample> samples = trial->evaluate(policies);
    Point values(policies.size() * get_nobj(), 1e100);
    for (std::size_t i = 0; i < samples.size(); ++i) std::ranges::copy(samples[i].f, &values[i * get_nobj()]);
    return values;
  }
};

}  // namespace

void search_on_surrogates(Trial& trial) {
  while (trial.left() > 0) trial.evaluate_next_batch();
}

void draw_at_random(Trial& trial) {
  Random random(trial.seed());
  std::vector policies(trial.left(), Point(trial.testbed().space.size()));
  for (Point& policy : policies) std::ranges::generate(policy, [&] { return random.uniform(); });
  trial.evaluate(policies);
}

void evolve_plainly(Trial& trial, int population) {
  const auto seed = static_cast<unsigned>(trial.seed());
  const pagmo::bfe in_parallel{pagmo::member_bfe{}};
  pagmo::nsga2 nsga2((trial.left() - 1) / population, 0.9, 15, 1.0 / trial.testbed().space.size(), 20, seed);
  nsga2.set_bfe(in_parallel);
  nsga2.evolve(pagmo::population(PolicyProblem{&trial}, in_parallel, population, ~seed));
}

}  // namespace stowage::study
