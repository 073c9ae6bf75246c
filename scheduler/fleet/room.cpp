#include "scheduler/fleet/room.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/job.hpp"
#include "models/rules/capacity.hpp"
#include "models/rules/rules.hpp"
#include "scheduler/turn.hpp"

namespace stowage {
namespace {

/// New work's load is its request, so it needs room under both the limit on requests and the ceiling on load.
double free_in(const Placement& placement, NodeId node, int column) {
  const Sizes& sizes = placement.problem().sizes();
  const auto unrequested = static_cast<double>(sizes.limit(node)[column] - placement.requested(node)[column]);
  if (sizes.columns()[column].curve < 0) return unrequested;
  // The curves' own ceiling is rounded to a unit that only the present loads are multiples of.
  const double share = placement.problem().settings().limits.ceiling.of(sizes.columns()[column].kind, 1);
  const double ceiling =
      std::floor(static_cast<double>(sizes.allocatable(node)[column]) * share * (1 + 1e-15));
  return std::min(unrequested, ceiling - placement.peak_load(node, column));
}

/// Of a resource that no pod uses yet.
double usable_share(const Problem& problem, ResourceKind kind) {
  const Limits& limits = problem.settings().limits;
  const double overcommit =
      problem.snapshot().source == Snapshot::Source::csv ? limits.overcommit.of(kind, 1) : 1;
  return std::min(overcommit, limits.ceiling.of(kind, 1)) * (1 + 1e-15);
}

}  // namespace

Room::Room(const Simulator& simulator)
    : problem_(simulator.problem()),
      filter_(problem_.snapshot()),
      ring_(in_turn(simulator.placement(), emptiest_first(simulator.placement()))),
      seat_(ring_.size()) {
  const std::vector<const Placement*> stages = simulator.placements();
  const auto clogging = make_terminating_share_rule(simulator.placement());
  const auto colocation = make_colocation_rule(simulator.placement());
  for (NodeId node = 0; node < problem_.node_count(); ++node) {
    const auto takes_nothing = [&](const Placement* stage) {
      return (problem_.sizes().checks_unrequested() && overload(*stage, node) > 0) ||
             (colocation && colocation->broken_on(*stage, node));
    };
    open_.push_back(problem_.node(node).takes_pods &&
                    (!clogging || clogging->admits(simulator.placement(), no_pod, node)) &&
                    std::ranges::none_of(stages, takes_nothing));
    released_.push_back(simulator.released(node));
    for (const auto& [resource, amount] : problem_.snapshot().nodes[node].allocatable)
      columns_.try_emplace(resource);
  }
  for (auto& [resource, column] : columns_) fill(column, resource, stages);
  for (std::size_t seat = 0; seat < ring_.size(); ++seat) seat_[ring_[seat]] = seat;
}

void Room::fill(Column& column, const std::string& resource, std::span<const Placement* const> stages) {
  const auto& known = problem_.sizes().columns();
  const auto at = static_cast<int>(std::ranges::find(known, resource, &Sizes::Column::name) - known.begin());
  for (NodeId node = 0; node < problem_.node_count(); ++node) {
    const Amount allocatable = amount_of(problem_.snapshot().nodes[node].allocatable, resource);
    double free = static_cast<double>(allocatable) * usable_share(problem_, kind_of(resource));
    if (at < std::ssize(known)) {
      free = HUGE_VAL;
      for (const Placement* stage : stages) free = std::min(free, free_in(*stage, node, at));
    }
    column.free.push_back(open_[node] ? std::max(free, 0.0) : 0);
    column.total_free += column.free.back();
    column.supply += problem_.node(node).takes_pods ? static_cast<double>(allocatable) : 0;
  }
}

void Room::fit_into(std::vector<double>& fits, const Pod& pod, int partition, Count& count) {
  const NodeSet& wanted = filter_.wanted(pod.constraints);
  const NodeSet& tolerated = filter_.tolerated(pod.constraints.tolerations);
  const NodeSet& able = filter_.meeting(problem_.host_needs().of(pod));
  const Partitions& partitions = problem_.tenancy().partitions();
  fits.resize(open_.size());
  for (NodeId node = 0; node < std::ssize(fits); ++node) {
    const bool passes = open_[node] && wanted.contains(node) && tolerated.contains(node) &&
                        able.contains(node) &&
                        (partition == any_partition || partitions.of(node) == partition);
    fits[node] = passes ? max_replicas : 0;
    count.nodes += passes ? 1 : 0;
  }
  for (const auto& [resource, amount] : pod.requests) {
    if (amount == 0) continue;
    const auto column = columns_.find(resource);
    if (column == columns_.end()) std::ranges::fill(fits, 0);
    if (column == columns_.end() || count.nodes == 0) return;
    const double* free = column->second.free.data();
    const auto asked = static_cast<double>(amount);
    for (std::size_t node = 0; node < fits.size(); ++node)
      fits[node] = std::min(fits[node], free[node] / asked);
  }
}

Room::Count Room::count(const Pod& pod, int partition) {
  Count count;
  fit_into(fits_, pod, partition, count);
  for (const double fit : fits_) {
    count.replicas += static_cast<int>(fit);
    count.nodes_with_room += fit >= 1 ? 1 : 0;
  }
  return count;
}

std::vector<NodeId> Room::assign(const Pod& pod, int partition, int replicas, bool one_per_node) {
  Count unused;
  fit_into(fits_, pod, partition, unused);
  std::vector<NodeId> kept;
  std::vector<NodeId> released;
  for (std::size_t seen = 0; seen < ring_.size(); ++seen) {
    const NodeId node = ring_[(next_ + seen) % ring_.size()];
    if (one_per_node) fits_[node] = std::min(fits_[node], 1.0);
    if (fits_[node] >= 1) (released_[node] ? released : kept).push_back(node);
  }
  std::vector<NodeId> nodes;
  while (std::ssize(nodes) < replicas && !kept.empty()) {
    for (const NodeId node : kept) {
      if (std::ssize(nodes) < replicas) nodes.push_back(node);
    }
    std::erase_if(kept, [&](NodeId node) { return --fits_[node] < 1; });
  }
  for (const NodeId node : released) {
    for (; fits_[node] >= 1 && std::ssize(nodes) < replicas; --fits_[node]) nodes.push_back(node);
  }
  return nodes;
}

void Room::book(const Pod& pod, NodeId node) {
  for (const auto& [resource, amount] : pod.requests) {
    const auto column = columns_.find(resource);
    if (column == columns_.end()) continue;
    const double taken = std::min(column->second.free[node], static_cast<double>(amount));
    column->second.free[node] -= taken;
    column->second.total_free -= taken;
  }
  released_[node] = false;
  next_ = seat_[node] + 1;
}

double Room::free(const std::string& resource) const {
  const auto column = columns_.find(resource);
  return column == columns_.end() ? 0 : column->second.total_free;
}

double Room::supply(const std::string& resource) const {
  const auto column = columns_.find(resource);
  return column == columns_.end() ? 0 : column->second.supply;
}

}  // namespace stowage
