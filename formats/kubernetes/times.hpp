#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The condition of a type in an object's `status`.
std::optional<Field> find_condition(Field status, std::string_view type);

/// Whether a condition's status is True, and neither False nor Unknown.
bool is_true(Field condition);

/// The latest time that any object records in its creation, conditions, taints and containers, or 0. Its
/// deletionTimestamp is a deadline, and does not count.
Timestamp latest_past_time(Field object);

/// An object's creation and its resourceVersion, or 0 where that is no number. Of two copies the newer has
/// the greater.
std::pair<Timestamp, std::uint64_t> age_of(Field metadata);

/// How long a Ready pod took from being scheduled to being Ready, or the part of that which its status still
/// shows after restarts and lapses of readiness. 0 when it shows none.
std::int64_t start_up_seconds(Field spec, Field status, int restarts);

/// Reads a Go duration such as "90s" or "1h30m", rounded up to seconds.
std::optional<std::int64_t> parse_duration(std::string_view text);

}  // namespace stowage
