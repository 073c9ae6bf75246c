#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cluster/queues.hpp"

namespace stowage {

/// The queues under the root, from capacity-scheduler.xml or the ResourceManager's scheduler-conf reply. None
/// when the file is neither. Throws InputError.
std::optional<std::vector<Queue>> read_yarn_queues(const std::filesystem::path& path,
                                                   std::vector<std::string>& warnings);

}  // namespace stowage
