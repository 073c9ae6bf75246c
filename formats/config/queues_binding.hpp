#pragma once

#include <vector>

#include "cluster/queues.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

Binding bind_partitions(PartitionSettings& partitions);

/// The queues under the root. Reading checks the whole tree.
Binding bind_queues(std::vector<Queue>& queues);

}  // namespace stowage
