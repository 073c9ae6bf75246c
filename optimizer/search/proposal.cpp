#include "optimizer/search/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "optimizer/search/evolution.hpp"
#include "optimizer/search/landscape.hpp"
#include "optimizer/search/refinement.hpp"
#include "optimizer/search/selection.hpp"

namespace stowage {
namespace {

using surrogate_search::Candidate;
using surrogate_search::Landscape;

/// A sample that failed need not have any objectives, so a usable one decides.
std::size_t objective_count(std::span<const Sample> samples) {
  std::size_t count = 0;
  for (const Sample& sample : samples) {
    if (sample.usable) return sample.f.size();
    count = std::max(count, sample.f.size());
  }
  return count;
}

/// The samples, with those that are not finite marked unusable.
std::vector<Sample> checked(std::span<const Sample> given, std::size_t objectives) {
  std::vector<Sample> samples(given.begin(), given.end());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto& [x, f, usable] = samples[i];
    if (x.empty()) throw std::invalid_argument(fmt::format("propose: sample {} has no variables", i));
    if (x.size() != samples[0].x.size() || (usable && f.size() != objectives)) {
      throw std::invalid_argument(
          fmt::format("propose: sample {} has {} variables and {} objectives, expected {} and {}", i,
                      x.size(), f.size(), samples[0].x.size(), objectives));
    }
    for (const double value : x) {
      if (value >= 0 && value <= 1) continue;
      throw std::invalid_argument(fmt::format("propose: sample {} has {}, expected 0 to 1", i, value));
    }
    usable = usable && std::ranges::all_of(f, [](double value) { return std::isfinite(value); });
  }
  return samples;
}

/// Up to `batch` points at which the surrogates expect the front to grow.
std::vector<Candidate> promising(const Landscape& landscape, const std::vector<Point>& taken, int batch,
                                 std::uint64_t seed) {
  std::vector<Candidate> candidates = evolve(landscape, seed);
  for (const Candidate& start : select_batch(candidates, landscape.known(), taken, 2 * batch)) {
    candidates.push_back(refine(landscape, start));
  }
  for (int k = 0; k < landscape.objectives(); ++k) {
    const Candidate start = std::ranges::min(candidates, {}, [k](const Candidate& candidate) {
      return std::pair(candidate.risk > surrogate_search::risk_limit, candidate.f[k]);
    });
    candidates.push_back(refine_extreme(landscape, start, k));
  }
  return select_batch(candidates, landscape.known(), taken, batch);
}

}  // namespace

Proposal propose(std::span<const Sample> samples, int batch, std::uint64_t seed) {
  if (batch < 0 || (batch > 0 && samples.empty())) {
    throw std::invalid_argument(fmt::format("propose: a batch of {} from {} samples", batch, samples.size()));
  }
  const std::size_t objectives = objective_count(samples);
  const Landscape landscape(checked(samples, objectives), static_cast<int>(objectives));
  Proposal proposal{.accuracy = landscape.accuracy()};
  if (batch == 0) return proposal;

  // The count is mixed in, so that a caller who keeps one seed still gets new draws for each batch.
  std::mt19937_64 random(seed + 0x9e3779b97f4a7c15 * samples.size());
  std::vector<Point> taken;
  for (const Sample& sample : samples) taken.push_back(sample.x);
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
