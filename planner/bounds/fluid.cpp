#include "planner/bounds/fluid.hpp"

#include <algorithm>

namespace stowage {
namespace {

constexpr int periods_sampled = 8;

/// Further resources of no known kind are left out, which only lowers a bound.
constexpr std::size_t most_rare_dimensions = 16;

bool flows(const Placement& placement, PodId pod) {
  const NodeId node = placement.node_of(pod);
  const PodFacts& facts = placement.problem().pod(pod);
  return facts.movable && facts.needs_node && node != no_node &&
         placement.problem().node(node).grade != Grade::fatal;
}

/// What one typical pod has of a column, in requests or in load.
double unit_of(const Sizes& sizes, int column, int period) {
  if (period < 0) return sizes.columns()[column].typical;
  const Sizes::Curve& curve = sizes.curves()[sizes.columns()[column].curve];
  return curve.typical * static_cast<double>(curve.unit);
}

/// The sum of `amount(column)` over a dimension's columns, in typical pods.
template <typename AmountOf>
double measure(const Sizes& sizes, const Fluid::Dimension& dimension, AmountOf amount) {
  double sum = 0;
  for (const int column : dimension.columns)
    sum += static_cast<double>(amount(column)) / unit_of(sizes, column, dimension.period);
  return sum;
}

double demand_of(const Sizes& sizes, ClassId kind, const Fluid::Dimension& dimension) {
  return measure(sizes, dimension, [&](int column) {
    const int curve = sizes.columns()[column].curve;
    return dimension.period < 0 ? static_cast<double>(sizes.request(kind)[column])
                                : sizes.amount_at(sizes.load(kind, curve), curve, dimension.period);
  });
}

HotSpot hot_spot(const Problem& problem, int column) {
  return problem.settings().occupancy.of(problem.sizes().columns()[column].kind, {1, 0, 0});
}

/// Deals resources into dimensions, so that no node has two of one dimension.
std::vector<Fluid::Dimension> shared_dimensions(const Problem& problem, const std::vector<int>& columns) {
  std::vector<Fluid::Dimension> dimensions;
  std::vector<std::vector<bool>> taken;
  for (const int column : columns) {
    const std::vector<NodeId> offering = NodeSet(problem.node_count(), [&](NodeId node) {
                                           return problem.sizes().limit(node)[column] > 0;
                                         }).members();
    const auto is_free = [&](const std::vector<bool>& nodes) {
      return std::ranges::none_of(offering, [&](NodeId node) { return nodes[node]; });
    };
    const std::size_t at = std::ranges::find_if(taken, is_free) - taken.begin();
    if (at == most_rare_dimensions) continue;
    if (at == taken.size()) {
      taken.emplace_back(problem.node_count());
      dimensions.emplace_back();
    }
    dimensions[at].columns.push_back(column);
    for (const NodeId node : offering) taken[at][node] = true;
  }
  return dimensions;
}

/// A curve's busiest period, and a few that stand for the rest.
void add_periods(const Placement& placement, int column, double slope,
                 std::vector<Fluid::Dimension>& dimensions) {
  const Problem& problem = placement.problem();
  std::vector<std::pair<double, int>> totals;
  for (int period = 0; period < problem.sizes().periods(); ++period) {
    double total = 0;
    for (NodeId node = 0; node < problem.node_count(); ++node)
      total += placement.load_at(node, column, period);
    totals.emplace_back(-total, period);
  }
  std::ranges::sort(totals);
  dimensions.push_back({{column}, totals.front().second});
  for (int i = 0; i < periods_sampled && slope > 0; ++i) {
    dimensions.push_back({{column},
                          totals[(2 * i + 1) * totals.size() / (2 * periods_sampled)].second,
                          slope / periods_sampled});
  }
}

std::vector<Fluid::Dimension> dimensions_of(const Placement& placement, const std::vector<int>& flowing) {
  const Problem& problem = placement.problem();
  const Sizes& sizes = problem.sizes();
  std::vector<bool> requested(sizes.width());
  for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
    for (int column = 0; flowing[kind] > 0 && column < sizes.width(); ++column) {
      if (sizes.request(kind)[column] > 0) requested[column] = true;
    }
  }
  std::vector<Fluid::Dimension> dimensions;
  std::vector<int> rare;
  for (int column = 0; column < sizes.width(); ++column) {
    const Sizes::Column& facts = sizes.columns()[column];
    // One slope stands for the curve: that of a node 15% above its knee.
    const double slope = hot_spot(problem, column).a + 0.15 * hot_spot(problem, column).b;
    if (requested[column] && facts.kind == ResourceKind::other) {
      rare.push_back(column);
    } else if (requested[column]) {
      dimensions.push_back({{column}, -1, facts.curve < 0 ? slope : 0});
    }
    if (facts.curve >= 0) add_periods(placement, column, slope, dimensions);
  }
  std::ranges::move(shared_dimensions(problem, rare), std::back_inserter(dimensions));
  return dimensions;
}

std::vector<PodId> pods_fixed_on(const Placement& placement, NodeId node) {
  const Problem& problem = placement.problem();
  if (problem.is_new(node)) return problem.new_node(node).daemons;
  std::vector<PodId> pods;
  std::ranges::copy_if(placement.pods_on(node), std::back_inserter(pods), [&](PodId pod) {
    return pod < problem.pod_count() && !flows(placement, pod) && problem.pod(pod).home == node;
  });
  return pods;
}

void measure_host(const Placement& snapshot, const Placement& placement, NodeId node, Fluid& fluid) {
  const Problem& problem = placement.problem();
  const Sizes& sizes = problem.sizes();
  Fluid::Host& host = fluid.hosts[node];
  host.forced = problem.node(node).pinned;
  for (const PodId pod : placement.pods_on(node))
    host.forced |= problem.pod(pod).needs_node && !flows(placement, pod);
  const std::vector<PodId> staying = pods_fixed_on(placement, node);
  for (std::size_t i = 0; i < fluid.dimensions.size(); ++i) {
    const Fluid::Dimension& dimension = fluid.dimensions[i];
    const int curve = sizes.columns()[dimension.columns.front()].curve;
    const double limit = measure(sizes, dimension, [&](int column) {
      return dimension.period < 0 ? sizes.limit(node)[column]
                                  : sizes.ceiling(node, curve) * sizes.curves()[curve].unit;
    });
    double fixed = dimension.period < 0
                       ? 0
                       : measure(
                             sizes, dimension,
                             [&](int /*column*/) {
                               return sizes.amount_at(&sizes.background()[sizes.offset(node, curve)], curve,
                                                      dimension.period);
                             });
    for (const PodId pod : staying) fixed += fluid.demand[problem.pod(pod).kind][i];
    // Whatever the node's state, the pods that it has may stay.
    double room = 0;
    for (const PodId pod : host.natives) room += fluid.demand[problem.pod(pod).kind][i];
    const double endless = problem.pod_count() * 4.0;
    // Pods may ask for a resource that their node has lost. That takes no room from another of its dimension.
    const double lost = dimension.columns.size() == 1 ? 0 : measure(sizes, dimension, [&](int column) {
      return sizes.limit(node)[column] > 0 ? 0 : snapshot.requested(node)[column];
    });
    if (problem.node(node).takes_pods) room = std::max(room, std::min(limit + lost - fixed, endless));
    host.room.push_back(room);
    host.capacity.push_back(std::min(
        measure(sizes, dimension, [&](int column) { return sizes.allocatable(node)[column]; }), endless));
    host.cool_room.push_back(
        std::min(room, hot_spot(problem, dimension.columns.front()).knee * host.capacity.back() - fixed));
  }
}

}  // namespace

Fluid fluid_of(const Placement& snapshot, const Placement& placement, int copies) {
  const Problem& problem = placement.problem();
  Fluid fluid{.flowing = std::vector<int>(problem.class_count()),
              .hosts = std::vector<Fluid::Host>(problem.node_count())};
  for (const PodId pod : problem.movable()) {
    if (!flows(placement, pod)) continue;
    const PodFacts& facts = problem.pod(pod);
    ++fluid.flowing[facts.kind];
    if (facts.home == no_node) continue;
    if (problem.node(facts.home).grade == Grade::fatal) {
      ++fluid.rescued;
    } else {
      fluid.hosts[facts.home].natives.push_back(pod);
    }
  }
  fluid.dimensions = dimensions_of(placement, fluid.flowing);
  fluid.demand.resize(problem.class_count());
  for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
    for (const Fluid::Dimension& dimension : fluid.dimensions)
      fluid.demand[kind].push_back(demand_of(problem.sizes(), kind, dimension));
  }
  for (NodeId node = 0; node < problem.node_count(); ++node) measure_host(snapshot, placement, node, fluid);
  for (Fluid::Host& host : std::span(fluid.hosts).subspan(problem.existing_count())) host.copies = copies;
  add_commodities(problem, fluid);
  return fluid;
}

}  // namespace stowage
