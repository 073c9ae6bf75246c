#include "optimizer/search/exploration.hpp"

#include <algorithm>
#include <utility>

#include "optimizer/search/random.hpp"
#include "optimizer/search/selection.hpp"

namespace stowage::surrogate_search {
namespace {

constexpr std::size_t steps_a_variable = 2;
constexpr double longest_step = 0.4;
/// As a share of an objective's spread.
constexpr double negligible_loss = 1e-4;

/// Whether a candidate might well be as good as `wanted` in every objective.
bool plausibly_matches(const Landscape& landscape, const Candidate& candidate, const Point& wanted) {
  for (int k = 0; k < landscape.objectives(); ++k) {
    const double loss = candidate.f[k] - wanted[k];
    if (loss > negligible_loss && loss > landscape.deviation(k, candidate.x)) return false;
  }
  return true;
}

}  // namespace

void explore(const Landscape& landscape, std::span<Candidate> picks, std::vector<Point> taken,
             std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (const Candidate& pick : picks) taken.push_back(pick.x);
  for (std::size_t i = 1; i < picks.size(); i += 2) {
    Candidate& pick = picks[i];
    const Point wanted = pick.f;
    for (std::size_t step = 0; step < steps_a_variable * pick.x.size(); ++step) {
      Point x = pick.x;
      double& value = x[random() % x.size()];
      value = std::clamp(value + longest_step * (2 * uniform(random) - 1), 0.0, 1.0);
      Candidate moved = landscape.predict(std::move(x));
      if (admissible(moved, taken) && plausibly_matches(landscape, moved, wanted)) pick = std::move(moved);
    }
    taken.push_back(pick.x);
  }
}

}  // namespace stowage::surrogate_search
