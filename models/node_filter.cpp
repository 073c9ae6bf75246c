#include "models/node_filter.hpp"

#include <algorithm>

#include "cluster/new_nodes.hpp"

namespace stowage {

bool wants(const Constraints& pod, const Node& node) {
  return pod.node_selector.matches(node.labels) &&
         (!pod.node_affinity || pod.node_affinity->matches(node.name, node.labels));
}

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) { return each.covers(taint); });
}

const Taint* repelling_taint(const std::vector<Toleration>& tolerations, const Node& node) {
  for (const Taint& taint : node.taints) {
    if (taint.effect != TaintEffect::prefer_no_schedule && !tolerates(tolerations, taint)) return &taint;
  }
  return nullptr;
}

template <typename Cache, typename Key, typename Predicate>
const NodeSet& NodeFilter::cached(Cache& cache, const Key& key, Predicate belongs) {
  const auto [entry, fresh] = cache.try_emplace(key);
  if (fresh) {
    entry->second = NodeSet(static_cast<int>(nodes_.size()), [&](NodeId node) {
      return (which_ == Nodes::all || !is_absent(nodes_[node])) && belongs(nodes_[node]);
    });
  }
  return entry->second;
}

const NodeSet& NodeFilter::wanted(const Constraints& pod) {
  return cached(wanted_, std::pair(pod.node_selector, pod.node_affinity),
                [&](const Node& node) { return wants(pod, node); });
}

const NodeSet& NodeFilter::tolerated(const std::vector<Toleration>& tolerations) {
  return cached(tolerated_, tolerations,
                [&](const Node& node) { return repelling_taint(tolerations, node) == nullptr; });
}

const NodeSet& NodeFilter::matching(const NodeAffinity& affinity) {
  return cached(matching_, affinity,
                [&](const Node& node) { return affinity.matches(node.name, node.labels); });
}

const NodeSet& NodeFilter::labelled(const std::string& key) {
  return cached(labelled_, key, [&](const Node& node) { return node.labels.contains(key); });
}

const NodeSet& NodeFilter::meeting(const HostNeeds& needs) {
  return cached(meeting_, needs,
                [&](const Node& node) { return needs.gap_on(node).kind == HostNeeds::Gap::Kind::none; });
}

}  // namespace stowage
