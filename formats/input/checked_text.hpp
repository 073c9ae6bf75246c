#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace stowage {

/// All of a Source. `check` sees each piece once, as it is read, and throws to refuse the input. A long file
/// is read to its end before it is held, so refusing it takes little memory. A pipe is held as it arrives.
std::string read_checked_text(const std::filesystem::path& path, std::uint64_t max_bytes,
                              const std::function<void(std::string_view)>& check);

}  // namespace stowage
