#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "cluster/grade.hpp"
#include "cluster/plan.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "models/holds.hpp"
#include "models/node_set.hpp"
#include "models/pod_class.hpp"
#include "models/queues/tenancy.hpp"
#include "models/refusal.hpp"
#include "models/sizes.hpp"
#include "models/standby.hpp"

namespace stowage {

struct Confines;

struct PodFacts {
  ClassId kind = 0;       ///< Shared by pods that no built-in rule or objective can tell apart.
  NodeId home = no_node;  ///< Its node in the snapshot.

  /// A pod that is expected to stick when evicted leaves a ghost: a Terminating twin that goes on holding its
  /// room, host ports and anti-affinity at home. Ghosts are numbered after the snapshot's pods.
  PodId ghost = no_pod;

  bool movable = false;  ///< Not held. For a Pending pod: ours to place.
  bool needs_node = false;
  bool stuck = false;
  bool clearable = false;  ///< Stuck, safe to clear, and the settings allow it.
  double loss = 0;         ///< Of one move within a zone, in the way that a plan would choose.
};

struct NodeFacts {
  double price = 0;
  double health = 1;
  Grade grade = Grade::healthy;
  int zone = -1;  ///< -1 when unknown.
  int pool = 0;   ///< By its pool, or else its instance type, or else its size.
  bool takes_pods = true;
  bool pinned = false;   ///< Never released.
  bool standby = false;  ///< Never released by our own plans.
};

/// How a running pod moves. It serves Stowage's own search, and may change in any release.
struct Mobility {
  Ways ways;

  /// What stays on its node while its replacement starts first. Old copies are numbered after the ghosts.
  PodId old_copy = no_pod;

  double loss_by_eviction = 0;
};

/// Of a node that a plan could add. It serves Stowage's own search, and may change in any release.
struct NewNodeFacts {
  std::string why_forbidden;  ///< Empty when it may be added.

  /// Stand-ins for its node-bound pods. Their room is always taken, and they are on it while it is kept.
  std::vector<PodId> daemons;
};

/// A snapshot and settings compiled to dense tables. Immutable, so all threads share one.
class Problem {
 public:
  const Snapshot& snapshot() const { return snapshot_; }
  const Settings& settings() const { return settings_; }

  int node_count() const { return static_cast<int>(nodes_.size()); }
  int pod_count() const { return static_cast<int>(snapshot_.pods.size()); }
  int pod_and_ghost_count() const { return static_cast<int>(pods_.size()); }
  int class_count() const { return static_cast<int>(classes_.size()); }

  const NodeFacts& node(NodeId node) const { return nodes_[node]; }
  const PodFacts& pod(PodId pod) const { return pods_[pod]; }

  /// A pod of the class. A ghost's class has the pod that it stands for.
  const Pod& example(ClassId kind) const { return *classes_[kind].example; }

  // The rest serves Stowage's own search, and may change in any release.

  /// The snapshot must outlive the problem. Throws InputError.
  Problem(const Snapshot& snapshot, Settings settings, const Confines* confines = nullptr);
  Problem(Snapshot&&, Settings, const Confines* = nullptr) = delete;
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  /// The nodes that exist come first. Each of the others is absent until it is kept.
  int existing_count() const { return existing_count_; }
  bool is_new(NodeId node) const { return node >= existing_count_; }
  bool has_new_nodes() const { return existing_count_ < node_count(); }
  const NewNodeFacts& new_node(NodeId node) const { return new_nodes_[node - existing_count_]; }

  /// Of all the nodes that exist.
  double price_today() const { return price_today_; }

  const Sizes& sizes() const { return sizes_; }
  const Holds& holds() const { return holds_; }
  const Tenancy& tenancy() const { return tenancy_; }
  const HostNeedsFinder& host_needs() const { return host_needs_; }
  int pool_count() const { return pool_count_; }

  const PodClass& kind(ClassId kind) const { return classes_[kind]; }
  const PodClass& kind_of(PodId pod) const { return classes_[pods_[pod].kind]; }
  std::span<const PodClass> classes() const { return classes_; }
  std::span<const Workload> workloads() const { return workloads_; }

  /// The pod's class, or the class of nothing for `no_pod`.
  ClassId size_of(PodId pod) const { return pod == no_pod ? sizes_.nothing() : pods_[pod].kind; }

  /// The pods that a plan may move or place, in ascending order.
  std::span<const PodId> movable() const { return movable_; }

  const Mobility& mobility(PodId pod) const { return mobility_[pod]; }
  int ghost_count() const { return ghost_count_; }

  /// Replicas that do not exist yet, for `Settings::growth`. They are numbered last.
  std::span<const PodId> future_replicas() const { return future_replicas_; }

  /// The nodes that take pods and pass the class's selectors, taints, volumes, needs and partitions.
  /// Empty for a held class.
  const NodeSet& eligible(ClassId kind) const { return node_sets_[eligible_[kind]]; }
  std::span<const NodeId> eligible_nodes(ClassId kind) const { return node_lists_[eligible_[kind]]; }

  /// The eligible nodes that have some of every resource that the class asks for. A search tries no others.
  /// Classes with one number have one set.
  const NodeSet& candidates(ClassId kind) const { return node_sets_[candidates_[kind]]; }
  std::span<const NodeId> candidate_nodes(ClassId kind) const { return node_lists_[candidates_[kind]]; }
  int candidates_number(ClassId kind) const { return candidates_[kind]; }

  /// Where a pod of the class could start again if its node were lost. No hold narrows that. Classes with one
  /// number have one set.
  const NodeSet& refuge(ClassId kind) const { return node_sets_[refuge_[kind]]; }
  int refuge_number(ClassId kind) const { return refuge_[kind]; }

  /// What moving a running pod between two nodes costs.
  double loss(PodId pod, NodeId from, NodeId to) const { return pods_[pod].loss * distance(from, to); }
  double loss_by_eviction(PodId pod, NodeId from, NodeId to) const {
    return mobility_[pod].loss_by_eviction * distance(from, to);
  }

  /// Why the node is never released, whichever pods leave it.
  std::span<const Refusal> pins(NodeId node) const { return pins_[node]; }

  std::span<const Standby> standbys() const { return standbys_; }

  Grade cluster_grade() const { return cluster_grade_; }

 private:
  double distance(NodeId from, NodeId to) const {
    return nodes_[from].zone == nodes_[to].zone ? 1 : settings_.loss.cross_zone_factor;
  }

  void compile_nodes(const Confines* confines);
  void compile_pods(const Confines* confines);
  void compile_eligibility(const Confines* confines);
  void compile_candidates();

  // These are in provision/absent_nodes.cpp.
  void compile_new_nodes();
  std::map<ClassId, std::vector<NodeId>> barred_by_daemons() const;

  // These are in stand_ins.cpp.
  void add_ghosts();
  void add_old_copies();
  void add_future_replicas();
  ClassId add_terminating_twin(ClassId kind);

  const Snapshot& snapshot_;
  Settings settings_;
  Tenancy tenancy_;
  HostNeedsFinder host_needs_;
  std::vector<ClassId> class_of_;
  std::vector<PodClass> classes_;
  std::vector<Workload> workloads_;
  Holds holds_;
  std::vector<std::vector<Refusal>> pins_;
  std::vector<NodeFacts> nodes_;
  std::vector<PodFacts> pods_;
  std::vector<PodId> movable_;
  std::vector<Mobility> mobility_;
  std::deque<Pod> old_examples_;
  std::vector<PodId> future_replicas_;
  std::vector<int> eligible_;
  std::vector<int> candidates_;
  std::vector<int> refuge_;
  std::vector<NodeSet> node_sets_;
  std::vector<std::vector<NodeId>> node_lists_;
  Sizes sizes_;
  std::vector<Standby> standbys_;
  std::vector<NewNodeFacts> new_nodes_;
  int existing_count_ = 0;
  double price_today_ = 0;
  int pool_count_ = 0;
  int ghost_count_ = 0;
  Grade cluster_grade_ = Grade::healthy;
};

}  // namespace stowage
