#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "cluster/settings.hpp"

// Settings from a file or the command line. docs/configuration.md describes them. Bad input throws
// InputError, with a suggestion for a misspelt name.

namespace stowage {

inline constexpr std::string_view config_format = "stowage.config/1";

/// Reads YAML or JSON. What the file leaves out keeps its default. `-` is standard input. A
/// `profile` sets what it does for a Kubernetes cluster.
Settings read_config(const std::filesystem::path& path);

/// Every setting, as JSON that `read_config` reads back.
std::string config_json(const Settings& settings);

/// The value of `--allow`: "sole-replica,cleanup".
Allowances parse_allowances(std::string_view text);

/// The value of `--weights`: "resource=3,loss=1". The others are 0, and one at least must be more.
Objectives parse_weights(std::string_view text);

/// The value of `--limit`: "occupancy=today,moves=50". Those of `earlier` that it does not name stay.
ChoiceLimits parse_limits(std::string_view text, ChoiceLimits earlier = {});

}  // namespace stowage
