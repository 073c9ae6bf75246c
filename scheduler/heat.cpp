#include "scheduler/heat.hpp"

#include <algorithm>

namespace stowage {
namespace {

Heat peak_in(const Placement& placement, NodeId node, int column, ClassId in) {
  const Sizes& sizes = placement.problem().sizes();
  const ResourceKind kind = sizes.columns()[column].kind;
  const auto supply = static_cast<double>(sizes.allocatable(node)[column]);
  Heat peak;
  if (kind == ResourceKind::gpu || kind == ResourceKind::other || supply == 0) return peak;
  for (int period = 0; period < (sizes.columns()[column].curve < 0 ? 1 : sizes.periods()); ++period) {
    const double share =
        (placement.load_at(node, column, period) + load_at(sizes, in, {0, column, period})) / supply;
    if (share > peak.share) peak = {share, column, period};
  }
  return peak;
}

}  // namespace

double load_at(const Sizes& sizes, ClassId kind, const Heat& where) {
  const int curve = sizes.columns()[where.column].curve;
  return curve < 0 ? static_cast<double>(sizes.request(kind)[where.column])
                   : sizes.amount_at(sizes.load(kind, curve), curve, where.period);
}

Heat heat_of(const Placement& placement, NodeId node, ClassId in) {
  Heat hottest;
  for (int column = 0; column < placement.problem().sizes().width(); ++column) {
    const Heat peak = peak_in(placement, node, column, in);
    if (peak.share > hottest.share) hottest = peak;
  }
  return hottest;
}

std::vector<Heat> hot_spots_of(const Placement& placement, NodeId node, double threshold) {
  const Sizes& sizes = placement.problem().sizes();
  std::vector<Heat> spots;
  for (int column = 0; column < sizes.width(); ++column) {
    const Heat peak = peak_in(placement, node, column, sizes.nothing());
    if (is_above(peak.share, threshold)) spots.push_back(peak);
  }
  std::ranges::stable_sort(spots, std::greater(), &Heat::share);
  return spots;
}

}  // namespace stowage
