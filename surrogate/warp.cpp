#include "surrogate/warp.hpp"

#include <algorithm>
#include <cmath>

namespace stowage::regression {

Warp::Warp(double origin, double span, double knee)
    : origin_(origin), span_(span), knee_(knee), length_(knee > 0 ? std::log1p(1 / knee) : 1) {}

std::vector<Warp> Warp::candidates(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const double low = sorted.front();
  const double high = sorted.back();
  // The median of distinct values, since a plateau at one end is not a tail at the other.
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  const double median = (sorted[(sorted.size() - 1) / 2] - low) / (high - low);

  constexpr double lopsided = 0.2;
  constexpr double least_knee = 1e-9;
  std::vector<Warp> warps{Warp(low, high - low, 0)};
  if (sorted.size() < 4) return warps;
  for (const double share : {1.0, 0.1}) {
    if (median < lopsided) warps.push_back(Warp(low, high - low, std::max(share * median, least_knee)));
    if (1 - median < lopsided) {
      warps.push_back(Warp(high, low - high, std::max(share * (1 - median), least_knee)));
    }
  }
  return warps;
}

double Warp::apply(double value) const {
  const double share = (value - origin_) / span_;
  const double warped = knee_ > 0 ? std::log1p(share / knee_) / length_ : share;
  return span_ > 0 ? warped : 1 - warped;
}

double Warp::invert(double warped) const {
  if (knee_ == 0) return origin_ + span_ * warped;
  const double inside = std::clamp(warped, 0.0, 1.0);
  const double share = knee_ * std::expm1(length_ * (span_ > 0 ? inside : 1 - inside));
  return origin_ + span_ * share + (warped - inside) * stretch(inside);
}

double Warp::stretch(double warped) const {
  if (knee_ == 0) return span_;
  const double inside = std::clamp(warped, 0.0, 1.0);
  return std::abs(span_) * knee_ * length_ * std::exp(length_ * (span_ > 0 ? inside : 1 - inside));
}

}  // namespace stowage::regression
