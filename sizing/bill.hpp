#pragma once

#include <map>
#include <string>

#include "cluster/bill.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"

namespace stowage {

/// A node's price, split in the proportions in which `settings.prices` values its resources.
std::map<std::string, double> cost_by_resource(const Node& node, const Settings& settings);

/// `by` is "namespace", "workload" or a label's key, which may follow "label:". Empty chooses the namespace
/// where pods have one. Throws InputError for a label that no pod or namespace has.
Bill bill_of(const Snapshot& snapshot, const Settings& settings, const Usage& usage, const std::string& by);

}  // namespace stowage
