#pragma once

#include <optional>
#include <string_view>

#include "cluster/pod.hpp"

namespace stowage {

/// Reads an RFC 3339 time, such as "2025-03-01T12:00:00Z" or "2025-03-01 13:00:00.25+01:00". Fractions of a
/// second are dropped, and the offset may lack its colon. None when it is malformed, names no real date, or
/// gives no time zone.
std::optional<Timestamp> parse_timestamp(std::string_view text);

}  // namespace stowage
