#pragma once

#include <vector>

#include "cluster/run.hpp"
#include "models/model.hpp"

// What holds for every plan of a problem.

namespace stowage {

/// For each node that no plan can release, why: its own cause, or else the first of its held pods that
/// `--allow` could not free, or else the first held pod, or else one that could run nowhere else.
std::vector<Blocker> blockers_of(const Problem& problem);

/// The objectives that no plan can change.
std::vector<Objective> constant_objectives(const Model& model);

/// Whether no node has a price of its own, so that prices are in relative units.
bool has_relative_prices(const Snapshot& snapshot);

/// Where the settings and the snapshot do not suit each other, for the user to read.
std::vector<std::string> warnings_about(const Problem& problem);

Roster roster_of(const Problem& problem);

/// Throws InputError for a snapshot of YARN, which lists nothing that could be moved.
void require_listed_pods(const Snapshot& snapshot, std::string_view purpose);

}  // namespace stowage
