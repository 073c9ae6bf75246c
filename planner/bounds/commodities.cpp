#include <algorithm>
#include <cmath>
#include <map>

#include "base/sorted_set.hpp"
#include "planner/bounds/fluid.hpp"

namespace stowage {
namespace {

/// These keep the linear program small enough to solve once for each policy.
constexpr int most_open_groups = 48;
constexpr int most_groups = 2000;
constexpr std::size_t most_entries = 30'000;
constexpr std::size_t most_cover_entries = 100'000;

/// A number that is equal for values within a factor of about 2^coarseness, or with 0 for equal values only.
double coarsened(double value, double coarseness) {
  if (coarseness == 0 || value <= 0) return value;
  return 1e6 + std::round(std::log2(value) / coarseness);
}

/// The classes that flow, by the number of their candidate nodes.
using Reaches = std::map<int, std::vector<ClassId>>;

void number_groups(std::vector<std::vector<double>> keys, Fluid& fluid) {
  std::map<std::vector<double>, int> numbers;
  for (std::size_t node = 0; node < keys.size(); ++node) {
    fluid.hosts[node].group =
        numbers.try_emplace(std::move(keys[node]), static_cast<int>(numbers.size())).first->second;
  }
  fluid.groups = static_cast<int>(numbers.size());
}

void add_reaches(const Problem& problem, const Reaches& reaches, std::vector<std::vector<double>>& keys) {
  for (const auto& [number, kinds] : reaches) {
    for (const NodeId node : problem.candidate_nodes(kinds.front())) keys[node].push_back(number);
  }
}

/// A catalog has too many sizes to tell apart. This goes by which pods may use a node, and by its memory for
/// a core, to within a factor of 2^coarseness.
void group_by_shape(double coarseness, const Problem& problem, const Reaches& reaches, Fluid& fluid) {
  std::vector<std::vector<double>> keys;
  for (const Node& node : problem.snapshot().nodes) {
    const double cores = in_natural_units("cpu", static_cast<double>(amount_of(node.allocatable, "cpu")));
    const double memory =
        in_natural_units("memory", static_cast<double>(amount_of(node.allocatable, "memory")));
    keys.push_back({coarsened(std::clamp(memory / std::max(cores, 1e-3), 1.5, 12.0), coarseness)});
  }
  add_reaches(problem, reaches, keys);
  number_groups(std::move(keys), fluid);
}

/// Level 0 tells nodes apart by their size and which pods may use them, 1 by their size and pool, 2 by their
/// size, and higher levels by their size ever more roughly.
void group_at(int level, const Problem& problem, const Reaches& reaches, Fluid& fluid) {
  std::vector<std::vector<double>> keys;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    std::vector<double>& key = keys.emplace_back(1, problem.node(node).takes_pods ? 1.0 : 0.0);
    if (level >= 10) continue;
    for (const double capacity : fluid.hosts[node].capacity)
      key.push_back(coarsened(capacity, level < 3 ? 0.01 : std::exp2(level - 5)));
    if (level == 1) key.push_back(problem.node(node).pool);
  }
  if (level == 0) add_reaches(problem, reaches, keys);
  number_groups(std::move(keys), fluid);
}

std::vector<int> groups_open_to(const Problem& problem, const Fluid& fluid, ClassId kind) {
  std::vector<int> groups;
  for (const NodeId node : problem.candidate_nodes(kind)) groups.push_back(fluid.hosts[node].group);
  make_sorted_set(groups);
  return groups;
}

/// Groups are cheap where each pod can use only a few of them, as with a pool for each team.
bool has_few_flows(const Problem& problem, const Reaches& reaches, const Fluid& fluid) {
  if (fluid.groups <= most_open_groups || fluid.groups > most_groups) return fluid.groups <= most_open_groups;
  std::size_t flows = 0;
  std::size_t classes = 0;
  for (const auto& [number, kinds] : reaches) {
    flows += kinds.size() * groups_open_to(problem, fluid, kinds.front()).size();
    classes += kinds.size();
  }
  return 2 * flows <= most_open_groups * classes;
}

/// A commodity for each class, with the demand of one pod.
std::vector<Fluid::Commodity> commodities_of(const Problem& problem, const Reaches& reaches,
                                             const Fluid& fluid) {
  std::vector<std::vector<double>> largest(fluid.groups, std::vector<double>(fluid.dimensions.size()));
  std::vector<Fluid::Commodity> classes(problem.class_count());
  for (const Fluid::Host& host : fluid.hosts) {
    std::ranges::transform(largest[host.group], host.room, largest[host.group].begin(),
                           [](double a, double b) { return std::max(a, b); });
    for (const PodId pod : host.natives) classes[problem.pod(pod).kind].groups.push_back(host.group);
  }
  for (const auto& [number, kinds] : reaches) {
    const std::vector<int> open = groups_open_to(problem, fluid, kinds.front());
    for (const ClassId kind : kinds) {
      Fluid::Commodity& commodity = classes[kind];
      commodity.pods = fluid.flowing[kind];
      commodity.demand = fluid.demand[kind];
      std::ranges::copy_if(open, std::back_inserter(commodity.groups), [&](int group) {
        return std::ranges::equal(commodity.demand, largest[group],
                                  [](double asked, double room) { return asked <= room + 1e-9; });
      });
      make_sorted_set(commodity.groups);
    }
  }
  std::erase_if(classes, [](const Fluid::Commodity& commodity) { return commodity.pods == 0; });
  return classes;
}

/// Joins the classes that have one reach and about one shape. With one group to go to, shape is no matter.
std::vector<Fluid::Commodity> blend(const std::vector<Fluid::Commodity>& classes, double coarseness) {
  std::map<std::pair<std::vector<int>, std::vector<double>>, Fluid::Commodity> blends;
  for (const Fluid::Commodity& each : classes) {
    std::vector<double> shape;
    shape.reserve(each.demand.size());
    for (const double demand : each.demand)
      shape.push_back(each.groups.size() == 1 ? 0 : coarsened(demand, coarseness));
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

/// The forced hosts, and then the roomiest until they have room for `demand`.
int nodes_for(double demand, const std::vector<const Fluid::Host*>& hosts, std::size_t dimension) {
  std::vector<std::tuple<bool, double, int>> rooms;
  rooms.reserve(hosts.size());
  for (const Fluid::Host* host : hosts) rooms.emplace_back(host->forced, host->room[dimension], host->copies);
  std::ranges::sort(rooms, std::greater{});
  int nodes = 0;
  for (const auto& [forced, room, copies] : rooms) {
    for (int copy = 0; copy < copies && (forced || demand > 1e-6); ++copy, ++nodes) demand -= room;
  }
  return nodes;
}

/// `wholes` has a commodity for each distinct set of groups.
std::vector<Fluid::Cover> covers_of(const Fluid& fluid, const std::vector<Fluid::Commodity>& wholes) {
  std::vector<std::vector<const Fluid::Host*>> members(fluid.groups);
  for (const Fluid::Host& host : fluid.hosts) members[host.group].push_back(&host);
  std::vector<Fluid::Cover> covers;
  std::size_t entries = 0;
  for (const Fluid::Commodity& whole : wholes) {
    if (entries > most_cover_entries || std::ssize(covers) == most_groups) break;
    if (!covers.empty() && covers.back().groups == whole.groups) continue;
    std::vector<const Fluid::Host*> hosts;
    for (const int group : whole.groups) std::ranges::copy(members[group], std::back_inserter(hosts));
    entries += hosts.size();
    std::vector<double> demand(fluid.dimensions.size());
    for (const Fluid::Commodity& other : wholes) {
      if (std::ranges::includes(whole.groups, other.groups))
        std::ranges::transform(demand, other.demand, demand.begin(), std::plus{});
    }
    Fluid::Cover& cover = covers.emplace_back(whole.groups, 0);
    for (std::size_t i = 0; i < demand.size(); ++i)
      cover.nodes = std::max(cover.nodes, nodes_for(demand[i], hosts, i));
  }
  return covers;
}

std::size_t entries_in(const std::vector<Fluid::Commodity>& commodities) {
  std::size_t entries = 0;
  for (const Fluid::Commodity& each : commodities) entries += each.groups.size() * (each.demand.size() + 1);
  return entries;
}

}  // namespace

void add_commodities(const Problem& problem, Fluid& fluid) {
  Reaches reaches;
  for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
    if (fluid.flowing[kind] > 0) reaches[problem.candidates_number(kind)].push_back(kind);
  }
  group_at(0, problem, reaches, fluid);
  for (const double coarseness : {1.0, 1e6}) {
    if (problem.has_new_nodes() && fluid.groups > most_open_groups)
      group_by_shape(coarseness, problem, reaches, fluid);
    if (problem.has_new_nodes() && has_few_flows(problem, reaches, fluid)) break;
  }
  for (int level = 1; !has_few_flows(problem, reaches, fluid); ++level)
    group_at(level, problem, reaches, fluid);

  const std::vector<Fluid::Commodity> classes = commodities_of(problem, reaches, fluid);
  const std::vector<Fluid::Commodity> wholes = blend(classes, 1e6);
  fluid.covers = covers_of(fluid, wholes);
  fluid.safe = fluid.blended = blend(classes, 0);
  // The guide is solved for each policy, and should cost less than the search that follows.
  const std::size_t most_in_guide = std::min(3000 + problem.movable().size() / 30, most_entries / 4);
  for (int level = -2; level < 8 && entries_in(fluid.blended) > most_in_guide; ++level) {
    fluid.blended = blend(classes, std::exp2(level));
  }
  if (entries_in(fluid.safe) <= most_entries) return;
  fluid.safe.clear();
  for (const Fluid::Commodity& whole : wholes) {
    for (std::size_t i = 0; i < whole.demand.size(); ++i) {
      if (whole.demand[i] == 0) continue;
      fluid.safe.push_back({whole.pods, std::vector<double>(whole.demand.size()), whole.groups});
      fluid.safe.back().demand[i] = whole.demand[i];
    }
  }
}

}  // namespace stowage
