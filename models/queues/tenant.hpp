#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace stowage {

/// A pod's standing among the partitions and queues.
struct Tenant {
  int queue = 0;

  /// It asks for no partition, so what it takes outside the default one is borrowed.
  bool unlabelled = false;

  /// The partitions in which it may run: those that it asks for, then the lenders.
  std::vector<int> permitted;

  std::vector<int> open;  ///< Those in which it may arrive. A running pod leaves its own only for its home.
  bool roams = false;     ///< It may arrive in a partition that it is not in.

  std::string queue_problem;  ///< Why it is in no queue, although there are some.
  std::string refusal;        ///< Why no partition is permitted.

  bool may_run_in(int partition) const { return std::ranges::count(permitted, partition) > 0; }
  bool may_enter(int partition) const { return std::ranges::count(open, partition) > 0; }
  bool borrows(int partition) const { return unlabelled && partition != 0 && may_run_in(partition); }
};

}  // namespace stowage
