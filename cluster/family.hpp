#pragma once

#include <string>

#include "cluster/deployment.hpp"
#include "cluster/pod.hpp"

// During a rollout one service's pods belong to several ReplicaSets. Together they are a family.

namespace stowage {

inline constexpr std::string_view rollout_hash_label = "rollouts-pod-template-hash";

/// "shop/Deployment/web" or "shop/Rollout/web" for a pod of the workload "shop/ReplicaSet/web-5d9", by the
/// hash in its labels. Empty for a pod of neither.
inline std::string owner_above(std::string_view workload, std::string_view template_hash,
                               std::string_view rollout_hash) {
  if (rollout_hash.empty()) return deployment_above(workload, template_hash);
  constexpr std::string_view kind = "/Deployment/";
  std::string owner = deployment_above(workload, rollout_hash);
  return owner.empty() ? owner : owner.replace(owner.find(kind), kind.size(), "/Rollout/");
}

/// That owner, or else the pod's workload, or else its own name.
inline std::string family_of(const Pod& pod) {
  const auto label = [&](std::string_view key) {
    const auto found = pod.labels.find(key);
    return found == pod.labels.end() ? std::string_view() : std::string_view(found->second);
  };
  std::string owner = owner_above(pod.workload, label(template_hash_label), label(rollout_hash_label));
  if (!owner.empty()) return owner;
  return pod.workload.empty() ? pod.name : pod.workload;
}

}  // namespace stowage
