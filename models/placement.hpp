#pragma once

#include <span>
#include <vector>

#include "models/problem.hpp"

namespace stowage {

/// Where each pod is, and what that puts on each node. It checks no rule. A program's own rules and costs are
/// handed one to read.
///
/// A node is kept while it is pinned, is marked spare, or holds a pod that needs it. The rest are released.
class Placement {
 public:
  const Problem& problem() const { return *problem_; }

  NodeId node_of(PodId pod) const { return spots_[pod].node; }
  std::span<const PodId> pods_on(NodeId node) const { return nodes_[node].pods; }

  /// How many pods on the node were not there in the snapshot.
  int arrivals(NodeId node) const { return nodes_[node].arrivals; }

  /// How many pods on the node need it.
  int tenants(NodeId node) const { return nodes_[node].tenants; }
  bool spare(NodeId node) const { return nodes_[node].spare; }
  bool kept(NodeId node) const { return nodes_[node].kept_at >= 0; }

  /// In no particular order.
  std::span<const NodeId> kept_nodes() const { return kept_; }

  // The rest serves Stowage's own search, and may change in any release.

  /// The snapshot's own placement, with no node spare.
  explicit Placement(const Problem& problem);

  /// The node's load in one period, as an amount.
  double load_at(NodeId node, int column, int period) const;
  double peak_load(NodeId node, int column) const;

  const Amount* requested(NodeId node) const { return requested_.data() + node * sizes_->width(); }
  const Block* load(NodeId node, int curve) const { return load_.data() + sizes_->offset(node, curve); }

  /// A node's curve with a pod of class `in` come and one of class `out` gone.
  TrialCurve trial(NodeId node, int curve, ClassId in, ClassId out) const {
    return {load(node, curve), sizes_->load(in, curve), sizes_->load(out, curve), sizes_->blocks()};
  }

  void add(PodId pod, NodeId node);
  void remove(PodId pod);
  void set_spare(NodeId node, bool spare);

  /// Takes or gives back room for a pod of a class, without the pod being there.
  void take_room(ClassId kind, NodeId node);
  void free_room(ClassId kind, NodeId node);

 private:
  struct Spot {
    NodeId node = no_node;
    int slot = 0;
  };

  struct Host {
    std::vector<PodId> pods;
    int tenants = 0;
    int arrivals = 0;
    int kept_at = -1;
    bool spare = false;
  };

  void update_kept(NodeId node);

  const Problem* problem_;
  const Sizes* sizes_;
  std::vector<Spot> spots_;
  std::vector<Host> nodes_;
  std::vector<NodeId> kept_;
  std::vector<Amount> requested_;
  std::vector<Block> load_;
};

}  // namespace stowage
