#pragma once

#include <string>
#include <string_view>

namespace stowage::testing {

/// A snapshot of so many nodes, "n0" and on, with so many cores each. `more` is further objects, each after a
/// comma.
std::string cluster_json(int nodes, int cores, std::string_view more = "");

/// A Ready pod of the namespace "shop", after a comma. `owner` is its ReplicaSet, if it has one.
std::string pod_json(std::string_view name, std::string_view node, double cores, std::string_view owner = "");

/// A listed job with an image. `more` is further members, each after a comma.
std::string job_json(std::string_view name, double cores = 1, std::string_view more = "");

}  // namespace stowage::testing
