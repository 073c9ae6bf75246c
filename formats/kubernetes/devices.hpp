#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The GPUs that drivers publish in ResourceSlices (DRA), and the pods whose ResourceClaims have them.
class ClaimedGpus {
 public:
  void add_slice(Field object);
  void add_claim(Field object);

  /// Counts them in nodes' allocatable and in pods' requests, as "dra.DRIVER/gpu". A node that has GPUs in
  /// its allocatable already is left as it is.
  void count_in(Snapshot& snapshot) const;

 private:
  using PoolName = std::pair<std::string, std::string>;  ///< A driver, and its name for the pool.

  struct Pool {
    std::int64_t generation = 0;  ///< Only the slices of the highest count.
    std::string node;
    std::map<std::string, std::string> gpu_of;  ///< By device, which may be a part of one.
  };

  std::map<PoolName, Pool> pools_;
  std::map<PoolName, std::map<std::string, std::set<std::string>>> pods_by_device_;
};

}  // namespace stowage
