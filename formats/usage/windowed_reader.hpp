#pragma once

#include <optional>

#include "formats/usage/usage_reader.hpp"
#include "formats/usage/window.hpp"

namespace stowage {

/// As `read_usage_for`, but drops what is outside any `window` as it reads, so that memory follows the window
/// and not the history. Every sample is still checked.
Usage read_usage_within(const std::optional<UsageWindow>& window, const Snapshot& snapshot,
                        std::span<const std::filesystem::path> paths, std::span<const UsageFile> given,
                        std::vector<std::string>& warnings);

}  // namespace stowage
