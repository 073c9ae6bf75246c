#include "optimizer/search/evolution.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <pagmo/utils/multi_objective.hpp>

namespace stowage::surrogate_search {
namespace {

constexpr int population_size = 48;  // pagmo needs a multiple of 4.
constexpr int most_known = 36;
constexpr unsigned generations_a_round = 5;
constexpr int most_rounds = 6;
constexpr int rounds_returned = 4;
/// A round that adds less than this share to the hypervolume has stalled.
constexpr double least_progress = 1e-3;

/// Genes range this far beyond the box and are clamped to it. Crossover and mutation only ever approach their
/// bounds, and the best points often lie on one.
constexpr double overhang = 0.05;

Point clamped(Point genes) {
  for (double& gene : genes) gene = std::clamp(gene, 0.0, 1.0);
  return genes;
}

/// The surrogates as a pagmo problem.
struct SurrogateProblem {
  const Landscape* landscape = nullptr;
  std::size_t variables = 0;

  Point fitness(const Point& genes) const {
    Candidate candidate = landscape->predict(clamped(genes));
    // NSGA-II takes no constraints, so a likely failure is made worse than every sample.
    if (candidate.risk > risk_limit) {
      for (double& value : candidate.f) value = 2 + candidate.risk;
    }
    // Nor does it take a single objective.
    candidate.f.resize(get_nobj(), candidate.f.front());
    return candidate.f;
  }

  std::size_t get_nobj() const { return std::max(2, landscape->objectives()); }

  std::pair<Point, Point> get_bounds() const {
    return {Point(variables, -overhang), Point(variables, 1 + overhang)};
  }
};

pagmo::population first_population(const SurrogateProblem& problem, std::mt19937_64& random) {
  const std::vector<Candidate>& known = problem.landscape->known();
  std::vector<Point> fitness;
  fitness.reserve(known.size());
  for (const Candidate& candidate : known) fitness.push_back(problem.fitness(candidate.x));

  pagmo::population population(problem, 0, static_cast<unsigned>(random()));
  for (const auto i : pagmo::select_best_N_mo(fitness, most_known))
    population.push_back(known[i].x, fitness[i]);
  const int missing = population_size - static_cast<int>(population.size());
  for (const Point& x : latin_hypercube(static_cast<int>(problem.variables), missing, random())) {
    population.push_back(x);
  }
  return population;
}

}  // namespace

std::vector<Candidate> evolve(const Landscape& landscape, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const SurrogateProblem problem{&landscape, landscape.known().front().x.size()};
  pagmo::population population = first_population(problem, random);
  const double mutation = std::min(0.5, 1 / static_cast<double>(problem.variables));
  const pagmo::nsga2 nsga2(generations_a_round, 0.9, 10, mutation, 10, static_cast<unsigned>(random()));

  const Rays rays = landscape.rays_around(landscape.known(), 512);
  Rays::Cover cover = rays.cover(objectives_of(landscape.known()));
  std::vector<Candidate> found;
  for (int round = 0; round < most_rounds; ++round) {
    population = nsga2.evolve(population);
    for (const Point& genes : population.get_x()) found.push_back(landscape.predict(clamped(genes)));
    const double before = Rays::volume(cover);
    Rays::merge(cover, rays.cover(population.get_f()));
    if (round + 1 >= rounds_returned && Rays::volume(cover) <= before * (1 + least_progress)) break;
  }
  found.erase(found.begin(), found.end() - rounds_returned * population_size);
  return found;
}

}  // namespace stowage::surrogate_search
