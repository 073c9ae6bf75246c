#pragma once

#include <map>

#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "service/records.hpp"

// What the service tells an operator of its grades and its plans. Lists are cut at 100 lines.

namespace stowage::service {

/// Why a cluster is not graded healthy, the worst first. Throws InputError.
std::vector<std::string> causes_of_grade(const Snapshot& snapshot, const Settings& settings);

/// The pods that need another node as theirs is fatal, each with that node.
using PodsOnFatalNodes = std::map<std::string, std::string>;
PodsOnFatalNodes pods_on_fatal_nodes(const Snapshot& snapshot, const Settings& settings);

PlanAccount account_of(const Recovered& recovered, const Snapshot& snapshot, const Settings& settings);
PlanAccount account_of(const Rebalanced& rebalanced);

/// Of a round's plan, but for why it was made.
PlanAccount account_of(const Plan& plan, PodsOnFatalNodes stricken);

}  // namespace stowage::service
