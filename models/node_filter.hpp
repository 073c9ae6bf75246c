#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cluster/snapshot.hpp"
#include "models/host_needs.hpp"
#include "models/node_set.hpp"

namespace stowage {

/// Whether the node matches the pod's node selector and required node affinity.
bool wants(const Constraints& pod, const Node& node);

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint);

/// The first NoSchedule or NoExecute taint of the node that is not tolerated, or null.
const Taint* repelling_taint(const std::vector<Toleration>& tolerations, const Node& node);

/// Turns conditions on nodes into sets of nodes, working out each distinct condition once.
class NodeFilter {
 public:
  enum class Nodes { all, existing };

  explicit NodeFilter(const Snapshot& snapshot, Nodes which = Nodes::all)
      : nodes_(snapshot.nodes), which_(which) {}

  const NodeSet& wanted(const Constraints& pod);
  const NodeSet& tolerated(const std::vector<Toleration>& tolerations);
  const NodeSet& matching(const NodeAffinity& affinity);
  const NodeSet& labelled(const std::string& key);
  const NodeSet& meeting(const HostNeeds& needs);

  /// Narrows `nodes` to those that suit a pod, by all but its partition and its volumes.
  void narrow(NodeSet& nodes, const Constraints& pod, const HostNeeds& needs) {
    nodes &= wanted(pod);
    nodes &= tolerated(pod.tolerations);
    nodes &= meeting(needs);
  }

 private:
  template <typename Cache, typename Key, typename Predicate>
  const NodeSet& cached(Cache& cache, const Key& key, Predicate belongs);

  const std::vector<Node>& nodes_;
  Nodes which_;
  std::map<std::pair<Selector, std::optional<NodeAffinity>>, NodeSet> wanted_;
  std::map<std::vector<Toleration>, NodeSet> tolerated_;
  std::map<NodeAffinity, NodeSet> matching_;
  std::map<std::string, NodeSet> labelled_;
  std::map<HostNeeds, NodeSet> meeting_;
};

}  // namespace stowage
