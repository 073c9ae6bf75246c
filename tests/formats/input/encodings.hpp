#pragma once

#include <string>
#include <string_view>

namespace stowage::testing {

std::string gzipped(std::string text);

/// The bytes of `text`, with no byte-order mark but its own.
std::string utf16_bytes(std::u16string_view text, bool big_endian);

}  // namespace stowage::testing
