#pragma once

#include <filesystem>

namespace stowage {

/// Throws InputError when writing `output` would replace a file of the run in `folder`.
void refuse_run_file(const std::filesystem::path& output, const std::filesystem::path& folder);

}  // namespace stowage
