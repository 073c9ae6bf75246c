#include "optimizer/search/rays.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Core>

namespace stowage::surrogate_search {
namespace {

using Floats = Eigen::ArrayXf;

/// Rays are measured so many at a time, which stay in registers.
constexpr int bundle = 16;
using Bundle = Eigen::Array<float, bundle, 1>;

/// The steps of Roberts' sequence, which fills a cube of any dimension evenly.
Point even_steps(int dimensions) {
  double root = 2;
  for (int round = 0; round < 60; ++round) root = std::pow(1 + root, 1.0 / (dimensions + 1));
  Point steps(dimensions);
  double step = 1;
  for (double& each : steps) each = step /= root;
  return steps;
}

/// A sum in a fixed order, whatever the alignment of the terms.
template <typename Term>
double mean_of(std::size_t count, Term term) {
  constexpr std::size_t lanes = 8;
  double sums[lanes] = {};
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += term(i + lane);
  }
  double sum = 0;
  for (; i < count; ++i) sum += term(i);
  for (const double each : sums) sum += each;
  return sum / static_cast<double>(count);
}

}  // namespace

Rays::Rays(Point ideal, Point reference, int count)
    : ideal_(std::move(ideal)), reference_(std::move(reference)) {
  const int objectives = static_cast<int>(ideal_.size());
  const int per_face = std::max(1, count / objectives / bundle) * bundle;
  count_ = per_face * objectives;
  inverse_ends_.assign(count_ * objectives, 1);
  const Point steps = even_steps(objectives - 1);
  for (int ray = 0; ray < count_; ++ray) {
    const int face = ray / per_face;
    for (int k = 0; k + 1 < objectives; ++k) {
      const double turns = 0.5 + ray * steps[k];
      const double end = k == 0 ? (ray % per_face + 0.5) / per_face : turns - std::floor(turns);
      inverse_ends_[(ray / bundle * objectives + (face + 1 + k) % objectives) * bundle + ray % bundle] =
          static_cast<float>(1 / std::max(end, 1e-9));
    }
  }
}

Rays::Cover Rays::cover(std::span<const Point> points) const {
  const std::size_t objectives = ideal_.size();
  std::vector<float> reaches;
  reaches.reserve(points.size() * objectives);
  for (const Point& point : points) {
    for (std::size_t k = 0; k < objectives; ++k) {
      // The cap keeps a wild prediction from overflowing.
      const double reach = std::clamp((reference_[k] - point[k]) / (reference_[k] - ideal_[k]), 0.0, 16.0);
      reaches.push_back(static_cast<float>(reach));
    }
  }
  Cover shares(count_);
  for (int first = 0; first < count_; first += bundle) {
    const float* ends = &inverse_ends_[first * objectives];
    Bundle longest = Bundle::Zero();
    for (std::size_t at = 0; at < reaches.size(); at += objectives) {
      Bundle length = Bundle::Map(ends) * reaches[at];
      for (std::size_t k = 1; k < objectives; ++k)
        length = length.min(Bundle::Map(ends + k * bundle) * reaches[at + k]);
      longest = longest.max(length);
    }
    Bundle share = longest;
    for (std::size_t k = 1; k < objectives; ++k) share *= longest;
    Bundle::Map(&shares[first]) = share;
  }
  return shares;
}

double Rays::volume(const Cover& cover) {
  return mean_of(cover.size(), [&](std::size_t i) { return cover[i]; });
}

double Rays::gain(const Cover& cover, const Cover& added) {
  return mean_of(cover.size(), [&](std::size_t i) { return std::max(added[i], cover[i]) - cover[i]; });
}

void Rays::merge(Cover& cover, const Cover& added) {
  auto shares = Floats::Map(cover.data(), std::ssize(cover));
  shares = shares.max(Floats::Map(added.data(), shares.size()));
}

GreedyCover::GreedyCover(const Rays& rays, std::span<const Point> known, std::span<const Point> candidates,
                         std::span<const double> weights)
    : rays_(rays), candidates_(candidates), weights_(weights), cover_(rays.cover(known)) {
  for (std::size_t i = 0; i < candidates.size(); ++i)
    queue_.emplace(std::numeric_limits<double>::infinity(), i);
}

/// A gain only shrinks as more is covered, so a stale one is a bound, and only the top needs a fresh look.
std::optional<std::size_t> GreedyCover::next() {
  while (!queue_.empty()) {
    const std::size_t i = queue_.top().second;
    queue_.pop();
    const double gain =
        Rays::gain(cover_, rays_.cover(candidates_[i])) * (weights_.empty() ? 1 : weights_[i]);
    if (gain <= 0) continue;
    if (queue_.empty() || gain >= queue_.top().first) return i;
    queue_.emplace(gain, i);
  }
  return std::nullopt;
}

}  // namespace stowage::surrogate_search
