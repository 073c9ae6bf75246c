#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Unicode can write "é" as one character, or as "e" and an accent. Both look the same, and systems differ in
// which they save, so names are compared in one form. Bytes that are not UTF-8 pass unchanged.

namespace stowage {

/// Longer text is no name, and is not normalized: sorting a run of accents takes quadratic time.
inline constexpr std::size_t longest_normalized_bytes = 1024;

/// `text` in Unicode's composed form, NFC. Two names are the same when these are.
std::string composed(std::string_view text);

/// A key that is also blind to letter case in any alphabet, to a character's width and to invisible
/// characters: Unicode's NFKC_Casefold.
std::string caseless(std::string_view text);

}  // namespace stowage
