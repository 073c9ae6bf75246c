#pragma once

#include <filesystem>

namespace stowage {

/// Whether a file of a folder, which could not be read, shows by its name or its text that it was meant to
/// hold objects of the kinds that a snapshot is made from, or YARN's replies.
bool is_damaged_dump(const std::filesystem::path& path);

}  // namespace stowage
