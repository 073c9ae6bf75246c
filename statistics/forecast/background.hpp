#pragma once

#include <map>

#include "statistics/forecast/history.hpp"

namespace stowage {

/// For each node that has a series in `timeline`, what it used beyond its pods, with a sample a slot. Its
/// pods are those that it holds in the snapshot. Where one was not measured it counts for its mean, or for
/// its request if it never was, since that is its load.
std::map<int, Series> background_of(const Snapshot& snapshot, const Lineage& lineage, const History& history,
                                    const Timeline& timeline);

}  // namespace stowage
