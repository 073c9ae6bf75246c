// Measures the surrogate search on standard test problems, beside plain NSGA-II and a Latin hypercube with as
// many evaluations. Prints Markdown.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <string>

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <pagmo/problems/dtlz.hpp>
#include <pagmo/problems/zdt.hpp>

#include "optimizer/search/proposal.hpp"

namespace stowage {
namespace {

using Points = std::vector<Point>;

constexpr int variables = 10;
constexpr int evaluations = 200;
constexpr int first_sample = 50;
constexpr int batch = 10;
constexpr int seeds = 5;

struct Problem {
  std::string name;
  std::function<Point(const Point&)> truth;
  Points front;      ///< The reference set.
  double noise = 0;  ///< The deviation of what a search sees from the truth, by which it is judged.

  /// The noise is a function of the point, like that of a seeded heuristic.
  Point observe(const Point& x) const {
    Point f = truth(x);
    if (noise == 0) return f;
    std::vector<unsigned> digits;
    for (const double value : x) digits.push_back(static_cast<unsigned>(value * 4e9));
    std::seed_seq seed(digits.begin(), digits.end());
    std::mt19937_64 random(seed);
    for (double& value : f) value += std::normal_distribution(0.0, noise)(random);
    return f;
  }
};

/// ZDT1, 2, 3 or 6, with 100 points of its front, evenly spaced in the first objective.
Problem zdt(unsigned id) {
  Problem problem{fmt::format("ZDT{}", id),
                  [zdt = pagmo::zdt(id, variables)](const Point& x) { return zdt.fitness(x); }};
  Points pieces{{id == 6 ? 0.2807753191 : 0, 1}};
  if (id == 3) {
    pieces = {{0, 0.0830015349},
              {0.182228780, 0.2577623634},
              {0.4093136748, 0.4538821041},
              {0.6183967944, 0.6525117038},
              {0.8233317983, 0.8518328654}};
  }
  const int count = 100 / static_cast<int>(pieces.size());
  for (const Point& piece : pieces) {
    for (int i = 0; i < count; ++i) {
      Point x(variables, 0);
      x[0] = std::lerp(piece[0], piece[1], i / (count - 1.0));
      problem.front.push_back(id == 6 ? Point{x[0], 1 - x[0] * x[0]} : problem.truth(x));
    }
  }
  return problem;
}

/// ZDT1 with its optimum moved from the bounds to a kink inside the box.
Problem shifted_zdt1() {
  Problem problem = zdt(1);
  problem.name = "ZDT1, shifted";
  problem.truth = [plain = problem.truth](Point x) {
    for (double& value : std::span(x).subspan(1)) value = std::abs(value - 0.35) / 0.65;
    return plain(x);
  };
  return problem;
}

Problem dtlz(unsigned id, unsigned objectives) {
  return {fmt::format("DTLZ{}", id),
          [dtlz = pagmo::dtlz(id, variables, objectives)](const Point& x) { return dtlz.fitness(x); }};
}

/// DTLZ2, with the Das-Dennis directions of so many divisions on its sphere.
Problem dtlz2(unsigned objectives, int divisions, double noise = 0) {
  Problem problem = dtlz(2, objectives);
  problem.noise = noise;
  if (noise > 0) problem.name += fmt::format(", {} objectives, noise {}", objectives, noise);
  // Each arrangement of stars and bars shares the divisions among the objectives.
  std::string symbols = std::string(divisions, '*') + std::string(objectives - 1, '|');
  do {
    Point point{0};
    for (const char symbol : symbols) symbol == '|' ? point.emplace_back(0) : ++point.back();
    const double length = std::sqrt(std::inner_product(point.begin(), point.end(), point.begin(), 0.0));
    for (double& value : point) value /= length;
    problem.front.push_back(point);
  } while (std::ranges::next_permutation(symbols).found);
  return problem;
}

/// DTLZ7, with a 20 by 20 grid on the four patches of its front.
Problem dtlz7() {
  Problem problem = dtlz(7, 3);
  Point steps;
  for (int i = 0; i < 10; ++i) {
    steps.push_back(std::lerp(0.0, 0.251412, i / 9.0));
    steps.push_back(std::lerp(0.631627, 0.859401, i / 9.0));
  }
  Point x(variables, 0);
  for (const double first : steps) {
    for (const double second : steps) {
      x[0] = first;
      x[1] = second;
      problem.front.push_back(problem.truth(x));
    }
  }
  return problem;
}

/// The mean distance from a reference point to the region that the evaluated points dominate.
double igd_plus(const Problem& problem, const Points& evaluated) {
  Points values;
  for (const Point& x : evaluated) values.push_back(problem.truth(x));
  double total = 0;
  for (const Point& target : problem.front) {
    double least = std::numeric_limits<double>::infinity();
    for (const Point& f : values) {
      double sum = 0;
      for (std::size_t k = 0; k < f.size(); ++k) sum += std::pow(std::max(f[k] - target[k], 0.0), 2);
      least = std::min(least, sum);
    }
    total += std::sqrt(least);
  }
  return total / static_cast<double>(problem.front.size());
}

// Each method returns the points that it evaluated.

Points surrogate_search(const Problem& problem, unsigned seed) {
  Points evaluated;
  std::vector<Sample> samples;
  while (samples.size() < evaluations) {
    for (const Point& x : samples.empty() ? latin_hypercube(variables, first_sample, seed)
                                          : propose(samples, batch, seed).points) {
      samples.push_back({x, problem.observe(x)});
      evaluated.push_back(x);
    }
  }
  return evaluated;
}

struct Recorded {
  const Problem* problem = nullptr;
  Points* evaluated = nullptr;

  Point fitness(const Point& x) const { return problem->observe(evaluated->emplace_back(x)); }
  std::size_t get_nobj() const { return problem->front[0].size(); }
  std::pair<Point, Point> get_bounds() const { return {Point(variables, 0), Point(variables, 1)}; }
};

Points plain_nsga2(const Problem& problem, unsigned seed) {
  constexpr int population = 20;
  Points evaluated;
  pagmo::nsga2(evaluations / population - 1, 0.9, 15, 1.0 / variables, 20, seed)
      .evolve(pagmo::population(Recorded{&problem, &evaluated}, population, seed));
  return evaluated;
}

Points no_search(const Problem& /*problem*/, unsigned seed) {
  return latin_hypercube(variables, evaluations, seed);
}

/// Sorted, one a seed.
Point scores(const Problem& problem, Points (*method)(const Problem&, unsigned)) {
  Point all;
  for (unsigned seed = 1; seed <= seeds; ++seed) all.push_back(igd_plus(problem, method(problem, seed)));
  std::ranges::sort(all);
  return all;
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void print_quality(std::string_view filter) {
  fmt::print("Median IGD+ of {} seeds, with {} variables and {} evaluations. Lower is better.\n\n", seeds,
             variables, evaluations);
  fmt::print("| Problem | Stowage | Its worst seed | NSGA-II | Latin hypercube | Stowage, seconds a run |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (const Problem& problem : {zdt(1), zdt(2), zdt(3), zdt(6), dtlz2(3, 15), dtlz7(), shifted_zdt1(),
                                 dtlz2(5, 6, 0.05), dtlz2(7, 4, 0.05)}) {
    if (!problem.name.starts_with(filter)) continue;
    Point ours;
    const double seconds = seconds_of([&] { ours = scores(problem, surrogate_search); });
    fmt::print("| {} | {:#.3g} | {:#.3g} | {:#.3g} | {:#.3g} | {:.2f} |\n", problem.name, ours[seeds / 2],
               ours.back(), scores(problem, plain_nsga2)[seeds / 2], scores(problem, no_search)[seeds / 2],
               seconds / seeds);
  }
}

void print_cost() {
  fmt::print("\nOne batch of {} on DTLZ2 with 12 variables and 7 objectives.\n\n", batch);
  fmt::print("| Samples | Seconds | Seconds for the accuracy alone |\n|---|---|---|\n");
  const pagmo::dtlz problem(2, 12, 7);
  for (const int count : {30, 100, 200, 300}) {
    std::vector<Sample> samples;
    for (const Point& x : latin_hypercube(12, count, 1)) samples.push_back({x, problem.fitness(x)});
    fmt::print("| {} | {:.3f} | {:.3f} |\n", count, seconds_of([&] { propose(samples, batch, 1); }),
               seconds_of([&] { propose(samples, 0, 1); }));
  }
}

}  // namespace
}  // namespace stowage

/// An argument keeps only the problems whose names start with it.
int main(int argc, char** argv) {
  try {
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    stowage::print_quality(argc > 1 ? argv[1] : "");
    stowage::print_cost();
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return EXIT_FAILURE;
  }
}
