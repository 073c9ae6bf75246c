#include "models/provision/daemons.hpp"

#include <algorithm>

#include "cluster/new_nodes.hpp"
#include "cluster/node_labels.hpp"
#include "models/node_filter.hpp"

namespace stowage {
namespace {

/// Whatever its unknown labels turn out to be.
bool might_want(Constraints asks, const Node& node) {
  const auto drop_unknown = [&](Selector& selector) {
    for (Requirement& each : selector.requirements) {
      const auto label = node.labels.find(each.key);
      if (label != node.labels.end() && label->second == unknown_value)
        each.op = Requirement::Operator::exists;
    }
  };
  drop_unknown(asks.node_selector);
  if (asks.node_affinity) {
    for (NodeTerm& term : asks.node_affinity->terms) drop_unknown(term.labels);
  }
  return wants(asks, node);
}

}  // namespace

DaemonFinder::DaemonFinder(const Snapshot& snapshot)
    : snapshot_(snapshot), by_node_(existing_count(snapshot)) {
  for (const Node& node : std::span(snapshot.nodes).first(by_node_.size()))
    types_.emplace(node.pool, node.instance_type);
  for (const Pod& pod : snapshot.pods) {
    const auto home = pod.node_bound && !pod.terminating() ? snapshot.find_node(pod.node) : std::nullopt;
    if (!home) continue;
    by_node_[*home].push_back(&pod);
    if (pod.workload.find("/DaemonSet/") == std::string::npos) continue;
    const Node& node = snapshot.nodes[*home];
    DaemonSet& set = sets_.try_emplace(pod.workload, &pod).first->second;
    set.pools.insert(node.pool);
    set.types.emplace(node.pool, node.instance_type);
    set.zones.emplace(node.pool, node.zone);
  }
  for (const Pod& model : snapshot.daemon_sets)
    sets_.try_emplace(model.workload, &model).first->second.model = &model;
}

bool DaemonFinder::is_drawn(const DaemonSet& set, const Node& node, const Node& like) const {
  const Constraints& asks = (set.model != nullptr ? set.model : set.example)->constraints;
  if (repelling_taint(asks.tolerations, node) != nullptr) return false;
  if (set.model != nullptr) return might_want(asks, node);
  // The controller overwrites a pod's node affinity with its node's name, so only the node selector is known.
  // Where the DaemonSet runs today tells of the rest, and for a type that the pool has never had we assume
  // the worst.
  const bool is_untried = set.pools.contains(node.pool) && !types_.contains({node.pool, node.instance_type});
  return asks.node_selector.matches(node.labels) &&
         (!asks.node_selector.matches(like.labels) || is_untried ||
          set.types.contains({node.pool, node.instance_type}) ||
          (node.zone != like.zone && set.zones.contains({node.pool, node.zone})));
}

std::vector<const Pod*> DaemonFinder::for_absent(const Node& node) const {
  const int like = snapshot_.find_node(node.like).value();
  std::vector<const Pod*> pods = by_node_[like];
  for (const auto& [name, set] : sets_) {
    if (std::ranges::count(by_node_[like], name, &Pod::workload) == 0 &&
        is_drawn(set, node, snapshot_.nodes[like]))
      pods.push_back(set.example);
  }
  return pods;
}

bool DaemonFinder::loses_one(const Node& node) const {
  return std::ranges::any_of(by_node_[snapshot_.find_node(node.like).value()], [&](const Pod* pod) {
    const auto set = sets_.find(pod->workload);
    return set != sets_.end() && set->second.model != nullptr
               ? !wants(set->second.model->constraints, node)
               : !pod->constraints.node_selector.matches(node.labels);
  });
}

}  // namespace stowage
