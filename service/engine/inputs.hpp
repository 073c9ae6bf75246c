#pragma once

#include <memory>

#include "service/engine/policy.hpp"

// The slow steps before the engine is called. They share nothing, so any thread may run them. Bad input
// throws InputError.

namespace stowage::service {

/// One listed job with an image, or one manifest.
Job read_submitted(std::string_view body);

/// Names are parts of URLs and of messages.
void check_cluster_name(std::string_view name);

struct ClusterReport {
  std::shared_ptr<const ClusterInput> input;
  PreparedCluster prepared;
  std::vector<std::string> warnings;
  std::vector<std::string> causes;  ///< Of its grade.
  bool has_provider = false;        ///< Its agent can add and remove nodes.
};

/// `bytes` are a snapshot, gzipped or not. One that unpacks to more than `max_bytes` throws Refusal.
ClusterReport read_report(const std::string& cluster, std::string_view bytes, std::size_t max_bytes,
                          Labels labels, const std::optional<Plan>& guide, const ServicePolicy& policy);

/// The same cluster under another chosen plan, or under none.
ClusterInput with_guide(ClusterInput input, std::optional<Plan> guide, const ServicePolicy& policy);

/// The cluster's recovery plan and then its rebalancing plan, where they would do anything.
std::vector<PlanRecord> upkeep_plans(const ClusterInput& input);

}  // namespace stowage::service
