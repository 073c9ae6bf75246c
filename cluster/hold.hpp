#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace stowage {

/// A reason for which a pod stays where it is. Those from `sole_replica` on can be lifted.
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
  slow_start
};

inline constexpr std::array<std::string_view, 12> hold_names = {
    "node-bound",  "terminating",  "unowned", "opted-out", "budget",        "unreachable",
    "unsupported", "sole-replica", "job",     "critical",  "local-storage", "slow-start"};

constexpr std::string_view name_of(Hold hold) { return hold_names[static_cast<std::size_t>(hold)]; }

constexpr bool can_be_lifted(Hold hold) { return hold >= Hold::sole_replica; }

}  // namespace stowage
