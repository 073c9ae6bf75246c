#pragma once

#include <optional>

#include "cluster/containers.hpp"
#include "formats/usage/usage_reader.hpp"
#include "formats/usage/window.hpp"

namespace stowage {

/// As `read_usage_for`, but drops what is outside any `window` as it reads, so that memory follows the window
/// and not the history. Every sample is still checked. Any `containers` also gets the series by container.
Usage read_usage_within(const std::optional<UsageWindow>& window, const Snapshot& snapshot,
                        std::span<const std::filesystem::path> paths, std::span<const UsageFile> given,
                        std::vector<std::string>& warnings,
                        std::vector<ContainerSeries>* containers = nullptr);

}  // namespace stowage
