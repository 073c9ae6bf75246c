#pragma once

#include "formats/kubernetes/field.hpp"
#include "formats/usage/collector.hpp"

// What `stowage snapshot` writes among a cluster's objects. docs/live-snapshot.md describes it.

namespace stowage {

inline constexpr std::string_view record_api_version = "stowage/v1";

bool is_record(Field object);

/// Reads a Usage into `usage`, a Warning into `warnings`, and OomKills and Throttling into any `sizing`. Any
/// other kind throws InputError.
void read_record(Field object, const std::string& file, Collector& usage, std::vector<std::string>& warnings,
                 SizingFacts* sizing = nullptr);

}  // namespace stowage
