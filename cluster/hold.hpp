#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace stowage {

/// A reason for which a pod stays where it is. `can_be_lifted` tells which `--allow` takes.
enum class Hold {
  node_bound,
  terminating,
  unowned,
  opted_out,
  budget,
  unreachable,
  unsupported,
  sole_replica,
  job,
  critical,
  local_storage,
  slow_start,
  unknown_controller,  ///< Lifted for one kind at a time, by `Settings::controllers`.
  degraded,
  cross_architecture,  ///< Holds a pod to its architecture, and not to its node.
  empty_dir,           ///< Also lifted with `local_storage`.
  config               ///< `Settings::hold` names the pod.
};

inline constexpr std::array<std::string_view, 17> hold_names = {
    "node-bound",         "terminating",   "unowned",
    "opted-out",          "budget",        "unreachable",
    "unsupported",        "sole-replica",  "job",
    "critical",           "local-storage", "slow-start",
    "unknown-controller", "degraded",      "cross-architecture",
    "empty-dir",          "config"};

constexpr std::string_view name_of(Hold hold) { return hold_names[static_cast<std::size_t>(hold)]; }

constexpr bool can_be_lifted(Hold hold) {
  return hold >= Hold::sole_replica && hold != Hold::unknown_controller && hold != Hold::config;
}

}  // namespace stowage
