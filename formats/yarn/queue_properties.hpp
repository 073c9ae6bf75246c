#pragma once

#include <string>
#include <vector>

#include "cluster/queues.hpp"
#include "formats/yarn/properties.hpp"

namespace stowage {

/// Whether it is the CapacityScheduler's configuration, and not another of Hadoop's.
bool describes_queues(const YarnProperties& properties);

/// The queues under the root. Each capacity is set, and only leaves have a default label. Throws InputError.
std::vector<Queue> queues_from(const YarnProperties& properties, std::vector<std::string>& warnings);

}  // namespace stowage
