#include "optimizer/search/training_set.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "surrogate/regressor.hpp"

namespace stowage::surrogate_search {
namespace {

/// A sample that failed need not have any objectives, so a usable one decides.
std::size_t objective_count(std::span<const Sample> samples) {
  std::size_t count = 0;
  for (const Sample& sample : samples) {
    if (sample.usable) return sample.f.size();
    count = std::max(count, sample.f.size());
  }
  return count;
}

void check(const Sample& sample, std::size_t index, std::size_t variables, std::size_t objectives) {
  if (sample.x.empty())
    throw std::invalid_argument(fmt::format("propose: sample {} has no variables", index));
  if (sample.x.size() != variables || (sample.usable && sample.f.size() != objectives)) {
    throw std::invalid_argument(
        fmt::format("propose: sample {} has {} variables and {} objectives, expected {} and {}", index,
                    sample.x.size(), sample.f.size(), variables, objectives));
  }
  for (const double value : sample.x) {
    if (value >= 0 && value <= 1) continue;
    throw std::invalid_argument(fmt::format("propose: sample {} has {}, expected 0 to 1", index, value));
  }
}

}  // namespace

TrainingSet::TrainingSet(std::span<const Sample> samples) : values(objective_count(samples)) {
  const auto in_range = [](double value) { return std::abs(value) <= Regressor::largest_value; };
  for (const Sample& sample : samples) {
    check(sample, points.size(), samples[0].x.size(), values.size());
    const bool good = sample.usable && std::ranges::all_of(sample.f, in_range);
    points.push_back(sample.x);
    failed.push_back(good ? 0 : 1);
    if (!good) continue;
    usable.push_back(sample.x);
    for (std::size_t k = 0; k < values.size(); ++k) values[k].push_back(sample.f[k]);
  }
}

}  // namespace stowage::surrogate_search
