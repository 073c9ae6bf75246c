#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage::testing {

inline constexpr const char* host_key = "kubernetes.io/hostname";
inline constexpr const char* zone_key = "topology.kubernetes.io/zone";

/// The time of every sketched snapshot.
inline constexpr Timestamp sketch_time = 1'700'000'000;

/// A small cluster, written a line an object. The references that it returns stay valid.
class Sketch {
 public:
  Sketch() { rest.time = sketch_time; }

  /// A Ready node with room for 110 pods, labelled with its host name and its zone, if any.
  Node& add_node(const std::string& name, double cores = 8, double gib = 32, const std::string& zone = "");

  /// A Ready pod of the namespace "shop". "web-1" belongs to the ReplicaSet "web" and has the label app=web.
  /// With no node it is Pending.
  Pod& add_pod(const std::string& name, const std::string& node, double cores = 1, double gib = 1);

  /// `name`-1, `name`-2 and so on: a pod on each of `nodes`.
  void add_replicas(const std::string& name, const std::vector<std::string>& nodes,
                    const Constraints& constraints = {}, double cores = 1, double gib = 1);

  /// The same, as pods that may start first.
  void add_deployment(const std::string& name, const std::vector<std::string>& nodes,
                      const Constraints& constraints = {}, double cores = 1, double gib = 1);

  /// A budget named `name` over the pods of `app`.
  void add_budget(const std::string& name, const std::string& app, int allowed);

  /// A row of the catalog, all of whose room is allocatable. It has room for 110 pods.
  InstanceType& add_type(const std::string& name, double cores, double gib, double price);

  /// Gives a pod a claim of its own, bound to a new volume.
  Volume& add_volume(const std::string& pod);

  Node& node(const std::string& name) { return nodes_.at(name); }
  Pod& pod(const std::string& name) { return pods_.at(name); }

  Snapshot snapshot() const;

  Snapshot rest;  ///< All but the nodes and the pods.
  Settings settings = {.allow = {{Hold::sole_replica}}};

 private:
  std::map<std::string, Node> nodes_;
  std::map<std::string, Pod> pods_;
  std::map<std::string, InstanceType> types_;
};

Selector app_is(const std::string& app);
PodTerm pods_of(const std::string& app, const std::string& topology_key = host_key);
NodeAffinity nodes_with(const std::string& key, const std::vector<std::string>& values);

/// Makes a pod Terminating, since so many seconds before the snapshot.
Pod& terminate(Pod& pod, Timestamp seconds_ago = 0);

/// Thousandths, as a curve of cpu has them.
std::vector<Amount> cores(const std::vector<double>& curve);

/// "web-1 a>b" for each move, in order. A Pending pod's reads "web-1 >b", and one that starts first
/// "web-1 a>b first".
std::vector<std::string> moves_of(const Plan& plan);

/// The plan whose waves have these moves, written as `moves_of` writes them.
Plan plan_of(const std::vector<std::vector<std::string>>& waves, const std::vector<std::string>& release = {},
             const std::vector<std::string>& cleanup = {});

}  // namespace stowage::testing
