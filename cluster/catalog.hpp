#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/resources.hpp"
#include "cluster/selector.hpp"
#include "cluster/taint.hpp"

// The nodes that could be bought. docs/new-nodes.md describes how they are chosen.

namespace stowage {

/// One row of a catalog. Prices are per hour.
struct InstanceType {
  std::string name;
  std::optional<double> price;  ///< On demand.
  std::optional<double> spot_price;
  Resources capacity;        ///< As sold: "cpu" and "memory".
  Resources allocatable;     ///< What pods may use: "cpu", "memory", and where it has them, "pods" and "gpu".
  std::string architecture;  ///< As in kubernetes.io/arch. Empty when unknown.
  std::string gpu_model;     ///< Empty when it has no GPU, or the model is unknown.
  std::vector<std::string> zones;  ///< Where it is sold, sorted. Empty when unknown.
  bool estimated = false;          ///< Neither the catalog nor a node of the type gave its allocatable.

  bool operator==(const InstanceType&) const = default;
};

/// A NodePool of Karpenter's.
struct NodePool {
  std::string name;
  Selector requirements;  ///< On the labels of its nodes.
  Resources limits;       ///< On the capacity of all its nodes together. "nodes" counts them, in thousandths.
  Labels labels;          ///< Of its template.
  std::vector<Taint> taints;  ///< Of its template, without the start-up taints.
  std::string closed;         ///< Why no node may be added, such as "it has fixed replicas". Usually empty.
  bool consolidates = true;   ///< Karpenter moves pods off those of its nodes that are underused.

  bool operator==(const NodePool&) const = default;
};

/// A node that a plan adds. It has the pool, labels, taints and DaemonSets of the node `like`, but for the
/// labels that follow from its own type, zone and name.
struct Provision {
  std::string node;  ///< Its name within the plan. The real node will have another.
  std::string instance_type;
  std::string zone;  ///< Empty for that of `like`.
  std::string like;
  int wave = 1;  ///< It exists from the start of this wave, counted from 1.
  bool spot = false;

  /// The catalog's row that the plan counted on, so that the plan can be verified without the catalog.
  std::optional<InstanceType> type;

  bool operator==(const Provision&) const = default;
};

/// What a plan's new nodes cost while the old ones are still there.
struct Purchase {
  int nodes = 0;
  double price = 0;          ///< Of the new nodes, per hour.
  double overlap_hours = 0;  ///< From asking for the first of them to the release. An estimate.

  /// How long the plan's saving takes to pay for the overlap. None when it saves nothing.
  std::optional<double> payback_hours;

  double overlap_cost() const { return price * overlap_hours; }
  bool operator==(const Purchase&) const = default;
};

/// What may be bought for a pool. An empty list leaves that choice to the defaults.
struct PoolLimits {
  std::string pool;                ///< Empty for every pool. A pool obeys each entry that it falls under.
  std::vector<std::string> types;  ///< Names, in which "*" stands for any text.
  std::vector<std::string> exclude_types;
  std::vector<std::string> zones;
  std::vector<std::string> architectures;
  std::optional<int> max_nodes;  ///< Of each pool, old and new together, while they overlap.
  std::optional<int> max_new_nodes;

  bool operator==(const PoolLimits&) const = default;
};

/// Nodes that are reserved or owned, so that releasing them saves nothing. A node must pass each part that
/// is given.
struct PaidNodes {
  std::string pool;
  std::string instance_type;
  std::string zone;
  std::optional<Selector> selector;
  std::optional<int> nodes;  ///< At most so many of those.

  bool operator==(const PaidNodes&) const = default;
};

/// docs/configuration.md describes each field.
struct ProvisionSettings {
  std::vector<PoolLimits> pools;
  double spot_share = 0;    ///< Of the kept nodes' cpu. With 0, no spot node is bought.
  double spot_risk = 0.05;  ///< With a `spot_share`, each spot node's health is lower by this share.
  double discount = 0;      ///< Off the catalog's on-demand prices.
  std::vector<PaidNodes> paid;

  // For the estimate of the overlap.
  double node_start_seconds = 180;
  double wave_seconds = 60;  ///< Beside the start-up of the wave's slowest pod.

  bool operator==(const ProvisionSettings&) const = default;
};

}  // namespace stowage
