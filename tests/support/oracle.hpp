#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage::testing {

/// The rules of docs/rules.md, stated again as plainly as possible: by name, with no counter, and with no
/// code from models/ or planner/. It is slow, and knows only the default health model's signals.
class Oracle {
 public:
  using Names = std::set<std::string>;

  /// Both must outlive it.
  Oracle(const Snapshot& snapshot, const Settings& settings);

  const std::string& node_of(const std::string& pod) const { return pods_.at(pod).node; }
  bool fatal(const std::string& node) const { return fatal_.contains(node); }

  /// Whether a plan may move or place the pod.
  bool movable(const std::string& name) const { return movable(name, false) || movable(name, true); }
  bool movable(const std::string& name, bool starting_first) const;
  bool clearable(const std::string& name) const;

  /// Takes a pod off its node. One that sticks leaves a Terminating twin at home until it is put back.
  void lift(const std::string& name);
  void put(const std::string& name, const std::string& node);

  /// Every rule that keeps a pod, which has no node, off `target`.
  Names refusals(const std::string& name, const std::string& target) const;

  /// The nodes that could be switched off now, the reserve apart.
  Names releasable() const;

  /// Whether the pods could stay as they are, with these nodes switched off.
  bool strands_a_pod(const Names& released) const;
  bool leaves_the_reserve(const Names& released) const;

  /// Carries a plan out, and says what is first wrong with it. Empty when it is valid.
  std::string replay(const Plan& plan);

  /// The workloads of which a replayed wave has stopped every Ready pod.
  const Names& outages() const { return outages_; }

  /// Takes nodes out of the cluster, and returns the pods that their controllers would make again.
  std::vector<std::string> remove(const Names& nodes);

  /// Whether all but `spare` of these pods, which have no node, could be placed. It tries every way.
  bool can_place(const std::vector<std::string>& names, int spare);

  double price_without(const Names& released) const;

 private:
  using Pods = std::vector<const Pod*>;

  const Node& node(const std::string& name) const;
  std::vector<Node> nodes() const;  ///< With those that have been added so far.
  const Pod& original(const std::string& name) const;
  Pods pods_on(const std::string& node) const;
  bool is_stuck(const Pod& pod) const;
  bool is_degraded(const Pod& pod) const;
  bool can_run(const Pod& pod, const Node& host) const;
  bool is_supported(const Pod& pod) const;
  bool sticks(const Pod& pod) const;
  std::vector<const Budget*> budgets_of(const Pod& pod) const;
  int running_replicas(const Pod& pod, bool only_ready) const;

  double load(const Pod& pod, const std::string& resource, int period) const;
  double background(const std::string& node, const std::string& resource, int period) const;
  int volumes(const Pod& pod, const std::string& driver) const;
  bool has_room(const Pod& pod, const Node& host) const;
  bool has_room_for(const Pod& pod, const Pods& others, const Node& host, const std::string& resource) const;
  bool is_clogged(const Node& host) const;
  bool keeps_colocation(const Pod& pod, const Node& host) const;
  Names fixed_refusals(const Pod& pod, const Node& host) const;
  bool is_demand(const Pod& pod) const;
  bool reserve_holds(const std::string& resource, const Names& released) const;

  bool needs_unknown_labels(const PodTerm& term) const;
  bool names(const PodTerm& term, const Pod& owner, const Pod& other, bool if_unknown = false) const;
  bool together(const PodTerm& term, const Node& host, const Pod& other) const;
  bool is_repelled(const Pod& pod, const Node& host) const;
  bool has_company(const Pod& pod, const Node& host, bool arriving, const Names& released = {}) const;
  bool spread_allows(const SpreadConstraint& constraint, const Pod& pod, const Node& host) const;

  bool is_in(const PodScope& scope, const Pod& pod) const;
  bool allows(Hold hold, const Pod& pod, const std::string& volume = "") const;
  bool keeps_data(const Pod& pod) const;
  bool may_start_first(const Pod& pod) const;
  bool keeps_enough_nodes(const Names& released) const;
  std::string count_against_caps(const Move& move, std::map<std::string, Amount>& taken) const;

  std::string evict(const Move& move, std::map<std::string, Amount>& taken);
  std::string replay(const Wave& wave);
  void add(const Provision& provision);

  const Snapshot& snapshot_;
  const Settings& settings_;
  std::map<std::string, Pod> pods_;  ///< A twin is under its pod's name and an apostrophe.
  std::map<std::string, Node> added_;
  std::vector<Pod> leaving_;  ///< Evicted in this wave, and still holding their room.
  Names resources_;
  Names fatal_;
  Names alone_at_start_;
  Names moved_;
  Names outgoing_;  ///< The old copies of this wave, each under its pod's name and a tilde.
  Names outages_;
  Names gone_;
};

}  // namespace stowage::testing
