#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "optimizer/search/proposal.hpp"
#include "optimizer/search/random.hpp"

namespace stowage {

std::vector<Point> latin_hypercube(int variables, int count, std::uint64_t seed) {
  if (variables < 0 || count < 0) {
    throw std::invalid_argument(fmt::format("latin_hypercube: {} points of {} variables", count, variables));
  }
  std::mt19937_64 random(seed);
  std::vector<Point> points(count, Point(variables));
  for (int j = 0; j < variables; ++j) {
    for (int i = 0; i < count; ++i) {
      points[i][j] = (i + surrogate_search::uniform(random)) / count;
      std::swap(points[i][j], points[random() % (i + 1)][j]);
    }
  }
  return points;
}

}  // namespace stowage
