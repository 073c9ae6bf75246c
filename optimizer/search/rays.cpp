#include "optimizer/search/rays.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Core>

namespace stowage::surrogate_search {
namespace {

using Floats = Eigen::ArrayXf;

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
  const int per_face = std::max(1, count / objectives);
  count_ = per_face * objectives;
  inverse_ends_.assign(count_ * objectives, 1);
  const Point steps = even_steps(objectives - 1);
  for (int ray = 0; ray < count_; ++ray) {
    const int face = ray / per_face;
    for (int k = 0; k + 1 < objectives; ++k) {
      const double turns = 0.5 + ray * steps[k];
      const double end = k == 0 ? (ray % per_face + 0.5) / per_face : turns - std::floor(turns);
      inverse_ends_[(face + 1 + k) % objectives * count_ + ray] = static_cast<float>(1 / std::max(end, 1e-9));
    }
  }
}

Rays::Cover Rays::cover(std::span<const Point> points) const {
  const auto inverse_ends = Eigen::ArrayXXf::Map(inverse_ends_.data(), count_, std::ssize(ideal_));
  Floats longest = Floats::Zero(count_);
  Floats length(count_);
  for (const Point& point : points) {
    length.setConstant(std::numeric_limits<float>::max());
    for (Eigen::Index k = 0; k < inverse_ends.cols(); ++k) {
      // The cap keeps a wild prediction from overflowing.
      const double reach = std::clamp((reference_[k] - point[k]) / (reference_[k] - ideal_[k]), 0.0, 16.0);
      length = length.min(inverse_ends.col(k) * static_cast<float>(reach));
    }
    longest = longest.max(length);
  }
  Cover shares(count_, 1);
  for (std::size_t k = 0; k < ideal_.size(); ++k) Floats::Map(shares.data(), count_) *= longest;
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

}  // namespace stowage::surrogate_search
