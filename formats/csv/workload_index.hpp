#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "cluster/snapshot.hpp"

namespace stowage {

/// Finds a snapshot's workloads by the names that people use for them.
class WorkloadIndex {
 public:
  explicit WorkloadIndex(const Snapshot& snapshot);

  /// The workload called `name`. Failing that, those that it stands for in another letter case, as
  /// "namespace/name" without the kind, or as a Deployment's ReplicaSets. Empty when there is none.
  std::set<std::string> find(std::string_view name) const;

 private:
  std::set<std::string, std::less<>> workloads_;
  std::map<std::string, std::set<std::string>> by_alias_;
};

}  // namespace stowage
