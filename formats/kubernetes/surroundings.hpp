#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cluster/selector.hpp"
#include "formats/kubernetes/field.hpp"
#include "formats/kubernetes/quotas.hpp"

namespace stowage {

/// The objects that say whether a pod's replacement may run beside it, and how far a workload may grow.
/// A field that is read of them must be in live/snapshot/allow_list.cpp.
struct Surroundings {
  template <typename Value>
  struct Newest {
    std::pair<Timestamp, std::uint64_t> age;
    Value value;

    auto operator<=>(const Newest&) const = default;
  };

  /// By namespace, and then by name.
  template <typename Value>
  using Table = std::map<std::string, std::map<std::string, Newest<Value>, std::less<>>, std::less<>>;

  Table<std::string> deployments;  ///< Why none of its pods may start first. Empty when they may.
  Table<Labels> services;          ///< Its selector.
  Table<Quota> quotas;
  Table<std::pair<std::string, int>> autoscalers;  ///< Its target, as "Deployment/web", and maxReplicas.

  /// The selectors of controllers that would adopt a pod with no template hash, by "ReplicaSet web".
  Table<Selector> adopters;

  /// By namespace, an object that could not be read, as "Service web".
  std::map<std::string, std::string, std::less<>> unreadable;

  /// Takes an object of any kind, stated or not, and says whether it was of one of these. A snapshot is whole
  /// without them, so a fault in one is only a warning.
  bool add(Field object, std::vector<std::string>& warnings);
};

}  // namespace stowage
