#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The parts from which errors, warnings and reports are worded.

namespace stowage {

/// `text` with control characters and malformed UTF-8 written as escapes, so that it is safe on a terminal.
std::string printable(std::string_view text);

/// "1 pod", "2 pods".
std::string counted(std::int64_t count, std::string_view noun);

/// The first few of some names, for a message: "a, b, c and 4 more".
std::string some_of(std::span<const std::string> names, std::size_t shown = 3);

/// Advice for an unknown name: `did you mean "x"?` when one of `known` is close, and otherwise the list.
std::string suggest(std::string_view given, std::span<const std::string_view> known);

/// "2025-03-01T12:00:00Z", from seconds since 1970.
std::string describe_time(std::int64_t time);

}  // namespace stowage
