#include "apps/page/node_loads.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stowage {
namespace {

/// Loads beyond so many times a node's size are shown as that.
constexpr double largest_share = 1000;

std::int32_t rounded(double share, double whole) {
  return static_cast<std::int32_t>(std::lround(whole * std::min(share, largest_share)));
}

double supply_of(const Placement& placement, NodeId node, int column) {
  return static_cast<double>(placement.problem().sizes().allocatable(node)[column]);
}

void add_period(NodeLoads::OfResource& result, const Placement& placement, std::span<const NodeId> nodes,
                int column, int period) {
  double load = 0;
  double supply = 0;
  std::vector<double> shares;
  shares.reserve(nodes.size());
  for (const NodeId node : nodes) {
    const double amount = placement.load_at(node, column, period);
    load += amount;
    supply += supply_of(placement, node, column);
    shares.push_back(amount / supply_of(placement, node, column));
  }
  if (shares.empty()) shares.push_back(0);
  const auto high = shares.begin() + std::ssize(shares) * 95 / 100;
  std::ranges::nth_element(shares, high);
  result.mean.push_back(rounded(supply > 0 ? load / supply : 0, 1000));
  result.high.push_back(rounded(*high, 1000));
  result.busiest.push_back(rounded(*std::max_element(high, shares.end()), 1000));
}

NodeLoads::OfResource load_of(const Placement& placement, const std::vector<bool>& released, int column) {
  NodeLoads::OfResource result;
  std::vector<NodeId> suppliers;
  for (NodeId node = 0; node < placement.problem().node_count(); ++node) {
    const double supply = supply_of(placement, node, column);
    if (supply <= 0) {
      result.peaks.push_back(-1);
    } else if (released[node]) {
      result.peaks.push_back(0);
    } else {
      result.peaks.push_back(rounded(placement.peak_load(node, column) / supply, 100));
      suppliers.push_back(node);
    }
  }
  const Sizes& sizes = placement.problem().sizes();
  const int periods = sizes.columns()[column].curve < 0 ? 1 : sizes.periods();
  for (int period = 0; period < periods; ++period) add_period(result, placement, suppliers, column, period);
  return result;
}

bool is_past_a_knee(const Placement& placement, NodeId node) {
  for (int column = 0; column < placement.problem().sizes().width(); ++column) {
    const std::optional<double> knee = knee_of(placement.problem(), column);
    const double supply = supply_of(placement, node, column);
    if (knee && supply > 0 && placement.peak_load(node, column) / supply - *knee >= 1e-12) return true;
  }
  return false;
}

}  // namespace

std::optional<double> knee_of(const Problem& problem, int column) {
  const HotSpot shape = problem.settings().occupancy.of(problem.sizes().columns()[column].kind, {1, 0, 0});
  return shape.a == 0 && shape.b == 0 ? std::nullopt : std::optional(shape.knee);
}

std::vector<int> shown_columns(const Sizes& sizes) {
  std::vector<int> all(sizes.columns().size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> shown = all;
  std::erase_if(shown, [&](int column) {
    return sizes.columns()[column].kind == ResourceKind::other && sizes.columns()[column].curve < 0;
  });
  return shown.empty() ? all : shown;
}

NodeLoads node_loads(const Placement& placement, const std::vector<bool>& released) {
  const Problem& problem = placement.problem();
  NodeLoads loads;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    loads.pod_counts.push_back(static_cast<std::int32_t>(placement.pods_on(node).size()));
    loads.hot.push_back(!released[node] && is_past_a_knee(placement, node) ? 1 : 0);
  }
  for (const int column : shown_columns(problem.sizes()))
    loads.resources.push_back(load_of(placement, released, column));
  return loads;
}

}  // namespace stowage
