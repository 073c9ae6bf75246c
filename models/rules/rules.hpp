#pragma once

#include <array>
#include <memory>

#include "models/rule.hpp"

namespace stowage {

/// Each makes a rule for the snapshot's placement, or returns null when nothing in the problem calls for it.
std::unique_ptr<Rule> make_anti_affinity_rule(const Placement& start);
std::unique_ptr<Rule> make_affinity_rule(const Placement& start);
std::unique_ptr<Rule> make_spread_rule(const Placement& start);
std::unique_ptr<Rule> make_host_port_rule(const Placement& start);
std::unique_ptr<Rule> make_colocation_rule(const Placement& start);
std::unique_ptr<Rule> make_terminating_share_rule(const Placement& start);
std::unique_ptr<Rule> make_reserve_rule(const Placement& start);
std::unique_ptr<Rule> make_partition_rule(const Placement& start);
std::unique_ptr<Rule> make_queue_rule(const Placement& start);

inline constexpr std::array built_in_rules = {
    make_anti_affinity_rule, make_affinity_rule,   make_spread_rule,
    make_host_port_rule,     make_colocation_rule, make_terminating_share_rule,
    make_reserve_rule,       make_partition_rule,  make_queue_rule};

}  // namespace stowage
