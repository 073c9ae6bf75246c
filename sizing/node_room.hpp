#pragma once

#include <string>
#include <vector>

#include "sizing/advice.hpp"

namespace stowage {

/// Whether pods that grow would find a place on today's nodes. What others would free is not counted on, as
/// their patches may never be applied.
class NodeRoom {
 public:
  NodeRoom(const Snapshot& snapshot, const Limits& limits);

  /// Empty when every replica would.
  std::string lack_for(const WorkloadAdvice& workload) const;

  void take(const WorkloadAdvice& workload);

 private:
  const Snapshot& snapshot_;
  std::vector<Resources> free_;  ///< By node.
};

}  // namespace stowage
