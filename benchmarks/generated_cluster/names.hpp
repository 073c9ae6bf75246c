#pragma once

#include <fmt/format.h>

#include "benchmarks/generated_cluster/cluster.hpp"

// The names by which the objects of a list refer to each other.

namespace stowage::generated {

inline std::string zone_name(int zone) { return fmt::format("eu-west-1{:c}", 'a' + zone); }

inline std::string address_of(int node, char dot = '.') {
  return fmt::format("10{0}{1}{0}{2}{0}{3}", dot, node / 50'000, node / 250 % 200, 4 + node % 250);
}

inline std::string node_name(int node) {
  return "ip-" + address_of(node, '-') + ".eu-west-1.compute.internal";
}

inline std::string team_name(int team) { return fmt::format("team-{}", team); }

inline std::string workload_name(const Cluster& cluster, int id) {
  constexpr std::array stems = {"agent", "service", "store", "task"};
  return fmt::format("{}-{}", stems[static_cast<int>(cluster.workloads[id].kind)], id);
}

inline std::string claim_name(const Cluster& cluster, int id, int replica) {
  return fmt::format("data-{}-{}", workload_name(cluster, id), replica);
}

inline std::string new_uid(Random& random) {
  const std::uint64_t high = random.next();
  const std::uint64_t low = random.next();
  return fmt::format("{:08x}-{:04x}-4{:03x}-a{:03x}-{:012x}", high >> 32, high >> 16 & 0xffff, high & 0xfff,
                     low >> 52, low & 0xffff'ffff'ffff);
}

}  // namespace stowage::generated
