#pragma once

#include <string>
#include <string_view>

namespace stowage {

inline constexpr std::string_view template_hash_label = "pod-template-hash";

/// "shop/Deployment/web" for the workload "shop/ReplicaSet/web-5d9" of a pod whose template hash is "5d9".
/// Empty for a pod of no Deployment.
inline std::string deployment_above(std::string_view workload, std::string_view template_hash) {
  constexpr std::string_view kind = "/ReplicaSet/";
  const std::size_t at = workload.find(kind);
  const std::string suffix = "-" + std::string(template_hash);
  if (template_hash.empty() || at == std::string_view::npos || !workload.ends_with(suffix)) return "";
  workload.remove_suffix(suffix.size());
  return std::string(workload).replace(at, kind.size(), "/Deployment/");
}

}  // namespace stowage
