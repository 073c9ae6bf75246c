#pragma once

#include <optional>
#include <string_view>

#include "formats/csv/resource_column.hpp"

// A hypervisor's export puts a machine's size beside what it was using at the time. Only the size is a
// resource.

namespace stowage {

/// The resource of a column such as Proxmox's "maxcpu" or virsh's "Max memory". None for any other.
std::optional<ResourceColumn> maximum_column(std::string_view title);

/// Whether a column of numbers is a measurement or an identifier, such as "CPU usage %", "uptime" or "vmid",
/// so that pods' values do not add up against their node's.
bool is_statistic(std::string_view title);

}  // namespace stowage
