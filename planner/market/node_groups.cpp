#include "planner/market/node_groups.hpp"

#include <algorithm>
#include <tuple>

#include "cluster/new_nodes.hpp"
#include "cluster/node_labels.hpp"
#include "cluster/platform.hpp"
#include "models/provision/daemons.hpp"

namespace stowage {
namespace {

constexpr std::size_t most_sorts_of_no_pool = 8;

/// Its pool, cluster, system and GPU. One pool may well have several of these.
using Hardware = std::tuple<std::string, std::string, std::string_view, std::string>;

/// Its taints and labels.
using Sort = std::pair<std::vector<Taint>, Labels>;

Hardware hardware_of(const Snapshot& snapshot, const Node& node) {
  std::string gpu;
  if (gpus_in(node.allocatable) > 0) {
    const InstanceType* type = find_type(snapshot, node.instance_type);
    gpu = type != nullptr && !type->gpu_model.empty() ? type->gpu_model : "that of " + node.instance_type;
  }
  return {node.pool, node.cluster, os_of(node), std::move(gpu)};
}

Sort sort_of(const Node& node, const std::set<std::string>& read) {
  Sort sort{node.taints, {}};
  std::erase_if(sort.first, is_transient);
  for (const auto& [key, value] : node.labels) {
    if (read.contains(key) && source_of(node, key, value) == LabelSource::pool)
      sort.second.emplace(key, value);
  }
  return sort;
}

}  // namespace

Amount gpus_in(const Resources& resources) {
  Amount gpus = 0;
  for (const auto& [resource, amount] : resources)
    gpus += kind_of(resource) == ResourceKind::gpu ? amount : 0;
  return gpus;
}

std::set<std::string> node_labels_read(const Problem& problem) {
  std::set<std::string> keys = {problem.settings().partitions.node_label};
  const auto read = [&](const Selector& selector) {
    for (const Requirement& requirement : selector.requirements) keys.insert(requirement.key);
  };
  const auto read_all = [&](const NodeAffinity& affinity) {
    for (const NodeTerm& term : affinity.terms) read(term.labels);
  };
  for (const PodClass& kind : problem.classes()) {
    if (kind.node_bound) continue;
    read(kind.constraints.node_selector);
    read_all(kind.constraints.node_affinity.value_or(NodeAffinity{}));
    for (const PreferredNodeTerm& wish : kind.constraints.preferred_nodes) read(wish.term.labels);
  }
  for (const auto& [claim, volume] : problem.snapshot().volumes)
    std::ranges::for_each(volume.reach, read_all);
  return keys;
}

std::vector<NodeGroup> node_groups_of(const Problem& problem) {
  const Snapshot& snapshot = problem.snapshot();
  const std::set<std::string> read = node_labels_read(problem);
  std::map<Hardware, std::map<Sort, std::vector<NodeId>>> sorted;
  for (NodeId id = 0; id < problem.existing_count(); ++id) {
    const Node& node = snapshot.nodes[id];
    if (!node.control_plane && !node.is_virtual)
      sorted[hardware_of(snapshot, node)][sort_of(node, read)].push_back(id);
  }
  const DaemonFinder daemons(snapshot);
  std::vector<NodeGroup> groups;
  for (auto& [hardware, sorts] : sorted) {
    const std::string& pool = std::get<0>(hardware);
    std::vector<NodeGroup> own;
    for (auto& [sort, nodes] : sorts) own.push_back({pool, std::move(nodes)});
    std::ranges::stable_sort(own, std::greater(), [](const NodeGroup& group) { return group.nodes.size(); });
    own.resize(std::min(own.size(), pool.empty() ? most_sorts_of_no_pool : 1));
    std::ranges::move(own, std::back_inserter(groups));
  }
  for (NodeGroup& group : groups) {
    std::ranges::stable_sort(group.nodes, {}, [&](NodeId node) {
      return std::tuple(!problem.node(node).takes_pods, problem.node(node).grade,
                        -std::ssize(daemons.on(node)));
    });
  }
  return groups;
}

}  // namespace stowage
