#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stowage {

std::string to_base64(std::string_view bytes);

/// Skips white space. None when the text is malformed.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace stowage
