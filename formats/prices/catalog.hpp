#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

struct Catalog {
  std::string file;
  std::vector<InstanceType>
      types;  ///< Sorted by name, which is spelled as the nodes spell it. At list prices.

  /// Accelerators that are sold by themselves. Each has a `gpu_model`, a number in `allocatable`, and prices.
  std::vector<InstanceType> accelerators;

  /// Null when it sells none of that model and number.
  const InstanceType* find_accelerator(std::string_view model, Amount count) const;
};

/// Under any vendor's name.
Amount gpus_offered_by(const Node& node);

/// Reads what can be bought where the snapshot's nodes are, as docs/catalogs.md describes. Throws InputError.
Catalog read_catalog(const std::filesystem::path& file, const Snapshot& snapshot,
                     std::vector<std::string>& warnings);

}  // namespace stowage
