#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "cluster/selector.hpp"
#include "cluster/taint.hpp"

namespace stowage {

/// Names some pods, and the node label whose value says what "together" means.
struct PodTerm {
  std::optional<Selector> selector;  ///< With matchLabelKeys and mismatchLabelKeys folded in.
  std::string topology_key;
  std::vector<std::string> namespaces;  ///< With no `namespace_selector` either, the owner's namespace.
  std::optional<Selector> namespace_selector;

  auto operator<=>(const PodTerm&) const = default;
};

struct PreferredPodTerm {
  PodTerm term;
  int weight = 100;  ///< 1 to 100.

  auto operator<=>(const PreferredPodTerm&) const = default;
};

struct PreferredNodeTerm {
  NodeTerm term;
  int weight = 100;  ///< 1 to 100.

  auto operator<=>(const PreferredNodeTerm&) const = default;
};

struct SpreadConstraint {
  std::optional<Selector> selector;  ///< With matchLabelKeys folded in.
  std::string topology_key;
  int max_skew = 1;
  int min_domains = 1;
  bool hard = true;  ///< DoNotSchedule.
  bool honor_node_affinity = true;
  bool honor_taints = false;

  auto operator<=>(const SpreadConstraint&) const = default;
};

struct HostPort {
  int port = 0;
  std::string protocol = "TCP";
  std::string address = "0.0.0.0";

  bool clashes(const HostPort& other) const {
    return port == other.port && protocol == other.protocol &&
           (address == other.address || address == "0.0.0.0" || other.address == "0.0.0.0");
  }
  auto operator<=>(const HostPort&) const = default;
};

/// Everything that a pod asks of its place, besides room and its volumes.
struct Constraints {
  Selector node_selector;
  std::optional<NodeAffinity> node_affinity;
  std::vector<Toleration> tolerations;
  std::vector<PodTerm> affinity;
  std::vector<PodTerm> anti_affinity;
  std::vector<SpreadConstraint> spread;
  std::vector<HostPort> host_ports;
  std::vector<PreferredNodeTerm> preferred_nodes;
  std::vector<PreferredPodTerm> preferred_affinity;
  std::vector<PreferredPodTerm> preferred_anti_affinity;

  auto operator<=>(const Constraints&) const = default;
};

}  // namespace stowage
