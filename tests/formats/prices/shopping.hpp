#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cluster/new_nodes.hpp"
#include "formats/prices/prices.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {

inline constexpr Amount one_mib = gibibyte / 1024;

/// An amd64 node that offers 1.93 cores, 7,000 MiB and 29 pods.
inline Node typed_node(std::string name, std::string type, std::string zone = "", Labels labels = {}) {
  labels.emplace("kubernetes.io/arch", "amd64");
  return {.name = std::move(name),
          .zone = std::move(zone),
          .instance_type = std::move(type),
          .labels = std::move(labels),
          .allocatable = {{"cpu", 1930}, {"memory", 7000 * one_mib}, {"pods", 29'000}}};
}

/// A snapshot after `add_catalog`, with the warnings.
struct Shopping {
  explicit Shopping(std::string_view catalog, Snapshot given = {.nodes = {typed_node("a", "m5.large")}},
                    const ProvisionSettings& provision = {})
      : snapshot(std::move(given)) {
    add_catalog(snapshot, {.provision = provision}, Scratch().write("c.csv", catalog), warnings);
  }

  /// A type with no name when the catalog lacks it.
  InstanceType type(std::string_view name) const {
    const InstanceType* found = find_type(snapshot, name);
    return found == nullptr ? InstanceType{} : *found;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> result;
    result.reserve(snapshot.catalog.size());
    for (const InstanceType& each : snapshot.catalog) result.push_back(each.name);
    return result;
  }

  Snapshot snapshot;
  std::vector<std::string> warnings;
};

}  // namespace stowage::testing
