#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/resources.hpp"

// Plans for sizes that a cluster does not have yet. docs/rightsizing.md describes them.

namespace stowage {

/// What each pod of a workload is taken to request.
struct AssumedSize {
  std::string workload;  ///< Such as "shop/Deployment/web", or the name of one pod or VM.
  Resources requests;    ///< Those that it does not name stay as they are.

  bool operator==(const AssumedSize&) const = default;
};

/// What the cluster could cost without the assumed sizes, and whose sizes matter. Prices are for an hour.
struct SizingWorth {
  struct Gain {
    std::string workload;
    int replicas = 0;
    Resources today;  ///< Of one pod.
    Resources advised;
    double saving = 0;  ///< An estimate. Below 0 where requests grow.

    bool operator==(const Gain&) const = default;
  };

  std::optional<double> repacked;        ///< The cheapest plan that adds no node.
  std::optional<double> with_new_nodes;  ///< The cheapest of all, with a catalog.
  std::vector<Gain> gains;               ///< The largest first.

  bool operator==(const SizingWorth&) const = default;
};

}  // namespace stowage
