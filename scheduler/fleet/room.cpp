#include "scheduler/fleet/room.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/job.hpp"
#include "models/rules/capacity.hpp"
#include "models/rules/rule_type.hpp"
#include "scheduler/turn.hpp"

namespace stowage {
namespace {

NodeSet open_nodes(const Simulator& simulator) {
  const std::vector<const Placement*> stages = simulator.placements();
  const auto is_open = [&](NodeId node, const Placement& stage) {
    const auto closes = [&](const auto& rule) {
      const RuleType& type = rule_type(rule->name());
      return type.closes != nullptr && type.closes(*rule, stage, node);
    };
    return !is_closed_by_overload(stage, node) && std::ranges::none_of(simulator.rules(), closes);
  };
  return {simulator.problem().node_count(), [&](NodeId node) {
            return simulator.problem().node(node).takes_pods &&
                   std::ranges::all_of(stages, [&](const Placement* stage) { return is_open(node, *stage); });
          }};
}

}  // namespace

Room::Room(const Simulator& simulator)
    : problem_(simulator.problem()),
      filter_(problem_.snapshot()),
      open_(open_nodes(simulator)),
      ring_(in_turn(simulator.placement(), emptiest_first(simulator.placement()))),
      seat_(ring_.size()) {
  for (NodeId node = 0; node < problem_.node_count(); ++node) {
    released_.push_back(simulator.released(node));
    for (const auto& [resource, amount] : problem_.snapshot().nodes[node].allocatable)
      columns_.try_emplace(resource);
  }
  for (auto& [resource, column] : columns_) fill(column, resource, simulator.placements());
  for (std::size_t seat = 0; seat < ring_.size(); ++seat) seat_[ring_[seat]] = seat;
}

void Room::fill(Column& column, const std::string& resource, std::span<const Placement* const> stages) {
  column.free.assign(problem_.node_count(), HUGE_VAL);
  for (const Placement* stage : stages)
    std::ranges::transform(column.free, room_for_new_pods(*stage, resource), column.free.begin(),
                           std::ranges::min);
  for (NodeId node = 0; node < problem_.node_count(); ++node) {
    const Amount allocatable = amount_of(problem_.snapshot().nodes[node].allocatable, resource);
    column.free[node] = open_.contains(node) ? std::max(column.free[node], 0.0) : 0;
    column.total_free += column.free[node];
    column.supply += problem_.node(node).takes_pods ? static_cast<double>(allocatable) : 0;
  }
}

void Room::fit_into(std::vector<double>& fits, const Pod& pod, int partition, Count& count) {
  NodeSet suited = open_;
  filter_.narrow(suited, pod.constraints, problem_.host_needs().of(pod));
  const Partitions& partitions = problem_.tenancy().partitions();
  fits.resize(problem_.node_count());
  for (NodeId node = 0; node < std::ssize(fits); ++node) {
    const bool passes =
        suited.contains(node) && (partition == any_partition || partitions.of(node) == partition);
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

void Room::give_back(const Pod& pod, NodeId node) {
  if (!open_.contains(node)) return;
  for (const auto& [resource, amount] : pod.requests) {
    const auto column = columns_.find(resource);
    if (column == columns_.end()) continue;
    column->second.free[node] += static_cast<double>(amount);
    column->second.total_free += static_cast<double>(amount);
  }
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
