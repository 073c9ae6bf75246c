#include "planner/bounds/fluid.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace stowage {
namespace {

/// These keep the linear program small enough to solve once for each policy.
constexpr std::size_t most_groups = 48;
constexpr std::size_t most_entries = 30'000;
constexpr int periods_sampled = 8;

bool flows(const Placement& placement, PodId pod) {
  const NodeId node = placement.node_of(pod);
  const PodFacts& facts = placement.problem().pod(pod);
  return facts.movable && facts.needs_node && node != no_node &&
         placement.problem().node(node).grade != Grade::fatal;
}

double demand_of(const Sizes& sizes, ClassId kind, const Fluid::Dimension& dimension) {
  const int curve = sizes.columns()[dimension.column].curve;
  return (dimension.period < 0 ? static_cast<double>(sizes.request(kind)[dimension.column])
                               : sizes.amount_at(sizes.load(kind, curve), curve, dimension.period)) /
         dimension.unit;
}

HotSpot hot_spot(const Problem& problem, int column) {
  return problem.settings().occupancy.of(problem.sizes().columns()[column].kind, {1, 0, 0});
}

/// Requests, and for each curve its busiest period and a few that stand for the rest.
std::vector<Fluid::Dimension> dimensions_of(const Placement& placement) {
  const Problem& problem = placement.problem();
  const Sizes& sizes = problem.sizes();
  std::vector<Fluid::Dimension> dimensions;
  for (int column = 0; column < sizes.width(); ++column) {
    const Sizes::Column& facts = sizes.columns()[column];
    // One slope stands for the curve: that of a node 15% above its knee.
    const double slope = hot_spot(problem, column).a + 0.15 * hot_spot(problem, column).b;
    const auto requested = [&](PodId pod) { return sizes.request(problem.pod(pod).kind)[column] > 0; };
    if (std::ranges::any_of(problem.movable(), requested)) {
      dimensions.push_back({column, -1, facts.typical, facts.curve < 0 ? slope : 0});
    }
    if (facts.curve < 0) continue;
    std::vector<std::pair<double, int>> totals;
    for (int period = 0; period < sizes.periods(); ++period) {
      double total = 0;
      for (NodeId node = 0; node < problem.node_count(); ++node)
        total += placement.load_at(node, column, period);
      totals.emplace_back(-total, period);
    }
    std::ranges::sort(totals);
    const double unit =
        sizes.curves()[facts.curve].typical * static_cast<double>(sizes.curves()[facts.curve].unit);
    dimensions.push_back({column, totals.front().second, unit});
    for (int i = 0; i < periods_sampled && slope > 0; ++i) {
      dimensions.push_back({column, totals[(2 * i + 1) * totals.size() / (2 * periods_sampled)].second, unit,
                            slope / periods_sampled});
    }
  }
  return dimensions;
}

Fluid::Host host_of(const Placement& placement, NodeId node, const std::vector<Fluid::Dimension>& dimensions,
                    const std::vector<PodId>& natives) {
  const Problem& problem = placement.problem();
  const Sizes& sizes = problem.sizes();
  Fluid::Host host{.forced = problem.node(node).pinned};
  for (const PodId pod : placement.pods_on(node))
    host.forced |= problem.pod(pod).needs_node && !flows(placement, pod);
  for (const Fluid::Dimension& dimension : dimensions) {
    const int curve = sizes.columns()[dimension.column].curve;
    auto limit = static_cast<double>(sizes.limit(node)[dimension.column]);
    double fixed = 0;
    if (dimension.period >= 0) {
      limit = static_cast<double>(sizes.ceiling(node, curve) * sizes.curves()[curve].unit);
      fixed = sizes.amount_at(&sizes.background()[sizes.offset(node, curve)], curve, dimension.period) /
              dimension.unit;
    }
    for (const PodId pod : placement.pods_on(node)) {
      if (pod < problem.pod_count() && !flows(placement, pod) && problem.pod(pod).home == node)
        fixed += demand_of(sizes, problem.pod(pod).kind, dimension);
    }
    // Whatever the node's state, the pods that it has may stay.
    double room = 0;
    for (const PodId pod : natives) room += demand_of(sizes, problem.pod(pod).kind, dimension);
    const double endless = problem.pod_count() * 4.0;
    if (problem.node(node).takes_pods)
      room = std::max(room, std::min(limit / dimension.unit - fixed, endless));
    host.room.push_back(room);
    host.capacity.push_back(
        std::min(static_cast<double>(sizes.allocatable(node)[dimension.column]) / dimension.unit, endless));
    host.cool_room.push_back(
        std::min(room, hot_spot(problem, dimension.column).knee * host.capacity.back() - fixed));
  }
  return host;
}

/// A number that is equal for values within a factor of about 2^coarseness, or with 0 for equal values only.
double rounded(double value, double coarseness) {
  if (coarseness == 0 || value <= 0) return value;
  return 1e6 + std::round(std::log2(value) / coarseness);
}

/// What a node's group is known by. Level 0 is its size and which of `reaches` may use it, 1 its size and
/// pool, 2 its size, and higher levels its size ever more roughly.
std::vector<double> group_key(const Problem& problem, NodeId node, const Fluid::Host& host,
                              const std::map<int, ClassId>& reaches, int level) {
  std::vector<double> key = {problem.node(node).takes_pods ? 1.0 : 0.0};
  if (level >= 10) return key;
  for (const double capacity : host.capacity)
    key.push_back(rounded(capacity, level < 3 ? 0.01 : std::exp2(level - 5)));
  if (level == 1) key.push_back(problem.node(node).pool);
  if (level > 0) return key;
  for (const auto& [reach, kind] : reaches) {
    if (problem.eligible(kind).contains(node)) key.push_back(reach);
  }
  return key;
}

/// Groups nodes that are alike, at the finest level that makes few enough groups.
void group_hosts(const Problem& problem, Fluid& fluid) {
  std::map<int, ClassId> reaches;
  for (ClassId kind = 0; kind < problem.class_count(); ++kind)
    reaches.try_emplace(problem.kind(kind).eligible, kind);
  for (int level = 0; level == 0 || fluid.groups > static_cast<int>(most_groups); ++level) {
    std::map<std::vector<double>, int> numbers;
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      Fluid::Host& host = fluid.hosts[node];
      host.group =
          numbers
              .try_emplace(group_key(problem, node, host, reaches, level), static_cast<int>(numbers.size()))
              .first->second;
    }
    fluid.groups = static_cast<int>(numbers.size());
  }
}

/// A commodity for each class, with the demand of one pod.
std::vector<Fluid::Commodity> commodities_of(const Placement& placement, const Fluid& fluid) {
  const Problem& problem = placement.problem();
  std::vector<std::vector<double>> largest(fluid.groups, std::vector<double>(fluid.dimensions.size()));
  for (const Fluid::Host& host : fluid.hosts) {
    std::ranges::transform(largest[host.group], host.room, largest[host.group].begin(),
                           [](double a, double b) { return std::max(a, b); });
  }
  std::vector<Fluid::Commodity> classes(problem.class_count());
  std::map<int, std::set<int>> groups_in_reach;
  for (const PodId pod : problem.movable()) {
    if (!flows(placement, pod)) continue;
    const PodFacts& facts = problem.pod(pod);
    Fluid::Commodity& commodity = classes[facts.kind];
    if (commodity.pods++ == 0) {
      for (const auto& dimension : fluid.dimensions)
        commodity.demand.push_back(demand_of(problem.sizes(), facts.kind, dimension));
      const auto [reach, fresh] = groups_in_reach.try_emplace(problem.kind(facts.kind).eligible);
      for (const NodeId node :
           problem.eligible_nodes(facts.kind).first(fresh ? problem.eligible_nodes(facts.kind).size() : 0)) {
        reach->second.insert(fluid.hosts[node].group);
      }
      std::ranges::copy_if(reach->second, std::back_inserter(commodity.groups), [&](int group) {
        return std::ranges::equal(commodity.demand, largest[group],
                                  [](double asked, double room) { return asked <= room + 1e-9; });
      });
    }
    if (facts.home == no_node || problem.node(facts.home).grade == Grade::fatal) continue;
    const auto at = std::ranges::lower_bound(commodity.groups, fluid.hosts[facts.home].group);
    if (at == commodity.groups.end() || *at != fluid.hosts[facts.home].group)
      commodity.groups.insert(at, fluid.hosts[facts.home].group);
  }
  std::erase_if(classes, [](const Fluid::Commodity& commodity) { return commodity.pods == 0; });
  return classes;
}

/// Joins the classes that have one reach and about one shape.
std::vector<Fluid::Commodity> blend(const std::vector<Fluid::Commodity>& classes, double coarseness) {
  std::map<std::pair<std::vector<int>, std::vector<double>>, Fluid::Commodity> blends;
  for (const Fluid::Commodity& each : classes) {
    std::vector<double> shape;
    shape.reserve(each.demand.size());
    for (const double demand : each.demand) shape.push_back(rounded(demand, coarseness));
    Fluid::Commodity& blended =
        blends.try_emplace({each.groups, shape}, 0, std::vector<double>(shape.size()), each.groups)
            .first->second;
    blended.pods += each.pods;
    for (std::size_t i = 0; i < shape.size(); ++i) blended.demand[i] += each.pods * each.demand[i];
  }
  std::vector<Fluid::Commodity> result;
  result.reserve(blends.size());
  for (auto& [key, commodity] : blends) result.push_back(std::move(commodity));
  return result;
}

/// `reaches` has a commodity for each distinct set of groups.
std::vector<Fluid::Cover> covers_of(const Fluid& fluid, const std::vector<Fluid::Commodity>& reaches) {
  std::vector<Fluid::Cover> covers;
  for (const Fluid::Commodity& reach : std::span(reaches).first(std::min(reaches.size(), most_groups))) {
    Fluid::Cover& cover = covers.emplace_back(reach.groups, 0);
    for (std::size_t i = 0; i < fluid.dimensions.size(); ++i) {
      double demand = 0;
      for (const Fluid::Commodity& other : reaches)
        demand += std::ranges::includes(reach.groups, other.groups) ? other.demand[i] : 0;
      std::vector<std::pair<bool, double>> rooms;
      for (const Fluid::Host& host : fluid.hosts) {
        if (std::ranges::binary_search(reach.groups, host.group))
          rooms.emplace_back(host.forced, host.room[i]);
      }
      std::ranges::sort(rooms, std::greater{});
      int nodes = 0;
      for (; nodes < std::ssize(rooms) && (rooms[nodes].first || demand > 1e-6); ++nodes)
        demand -= rooms[nodes].second;
      cover.nodes = std::max(cover.nodes, nodes);
    }
  }
  return covers;
}

std::size_t entries_in(const std::vector<Fluid::Commodity>& commodities) {
  std::size_t entries = 0;
  for (const Fluid::Commodity& each : commodities) entries += each.groups.size() * (each.demand.size() + 1);
  return entries;
}

}  // namespace

Fluid fluid_of(const Placement& placement) {
  const Problem& problem = placement.problem();
  Fluid fluid{dimensions_of(placement)};
  std::vector<std::vector<PodId>> natives(problem.node_count());
  for (const PodId pod : problem.movable()) {
    const NodeId home = problem.pod(pod).home;
    if (home != no_node && problem.node(home).grade != Grade::fatal) natives[home].push_back(pod);
  }
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    fluid.hosts.push_back(host_of(placement, node, fluid.dimensions, natives[node]));
  }
  group_hosts(problem, fluid);

  const std::vector<Fluid::Commodity> classes = commodities_of(placement, fluid);
  const std::vector<Fluid::Commodity> reaches = blend(classes, 1e6);
  fluid.covers = covers_of(fluid, reaches);
  fluid.safe = fluid.blended = blend(classes, 0);
  if (entries_in(fluid.blended) <= most_entries) return fluid;
  for (int level = -2; level < 8 && entries_in(fluid.blended) > most_entries / 4; ++level) {
    fluid.blended = blend(classes, std::exp2(level));
  }
  fluid.safe.clear();
  for (const Fluid::Commodity& whole : reaches) {
    for (std::size_t i = 0; i < whole.demand.size(); ++i) {
      fluid.safe.push_back({whole.pods, std::vector<double>(whole.demand.size()), whole.groups});
      fluid.safe.back().demand[i] = whole.demand[i];
    }
  }
  return fluid;
}

}  // namespace stowage
