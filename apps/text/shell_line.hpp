#pragma once

#include <string>
#include <vector>

namespace stowage {

/// A line that a shell reads back as these words.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace stowage
