#include "optimizer/search/proposal.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "optimizer/search/evolution.hpp"
#include "optimizer/search/exploration.hpp"
#include "optimizer/search/landscape.hpp"
#include "optimizer/search/refinement.hpp"
#include "optimizer/search/selection.hpp"

namespace stowage {
namespace {

using surrogate_search::Candidate;
using surrogate_search::Landscape;
using surrogate_search::TrainingSet;

std::vector<Accuracy> cross_validated(const TrainingSet& training) {
  std::vector<Accuracy> accuracy(training.values.size());
  for_each_in_parallel(accuracy.size(), [&](std::size_t k) {
    accuracy[k] = cross_validate(training.usable, training.values[k]);
  });
  return accuracy;
}

/// Up to `batch` points at which the surrogates expect the front to grow.
std::vector<Candidate> promising(const Landscape& landscape, const std::vector<Point>& taken, int batch,
                                 std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Candidate> candidates = evolve(landscape, random());
  for (const Candidate& start : select_batch(landscape, candidates, taken, 2 * batch)) {
    candidates.push_back(refine(landscape, start));
  }
  for (int k = 0; k < landscape.objectives(); ++k) {
    const Candidate start = std::ranges::min(candidates, {}, [k](const Candidate& candidate) {
      return std::pair(candidate.risk > surrogate_search::risk_limit, candidate.f[k]);
    });
    candidates.push_back(refine_extreme(landscape, start, k));
  }
  std::vector<Candidate> picks = select_batch(landscape, candidates, taken, batch);
  explore(landscape, picks, taken, random());
  return picks;
}

}  // namespace

Proposal propose(std::span<const Sample> samples, int batch, std::uint64_t seed,
                 std::span<const Point> reached) {
  if (batch < 0 || (batch > 0 && samples.empty())) {
    throw std::invalid_argument(fmt::format("propose: a batch of {} from {} samples", batch, samples.size()));
  }
  const TrainingSet training(samples);
  if (batch == 0) return {.accuracy = cross_validated(training)};
  const Landscape landscape(training, reached);
  Proposal proposal{.accuracy = landscape.accuracy()};

  // The count is mixed in, so that a caller who keeps one seed still gets new draws for each batch.
  std::mt19937_64 random(seed + 0x9e3779b97f4a7c15 * samples.size());
  std::vector<Point> taken = training.points;
  if (landscape.objectives() > 0) {
    for (Candidate& pick : promising(landscape, taken, batch, random()))
      proposal.points.push_back(std::move(pick.x));
    taken.insert(taken.end(), proposal.points.begin(), proposal.points.end());
  }
  const int missing = batch - static_cast<int>(proposal.points.size());
  for (Point& x : surrogate_search::fill_gaps(taken, missing, random()))
    proposal.points.push_back(std::move(x));
  return proposal;
}

}  // namespace stowage
