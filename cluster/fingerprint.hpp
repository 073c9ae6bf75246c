#pragma once

#include <string>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// 16 hexadecimal digits that stand for everything in a snapshot, its forecast included. Equal snapshots give
/// the same ones from any input format, on any machine and in any release. It tells snapshots apart, and is
/// no defence against forgery. Takes time linear in the snapshot's size.
///
/// Left out are the names of pods' volumes, and what only starting first and growth go by.
std::string fingerprint_of(const Snapshot& snapshot);

/// The same for settings.
std::string fingerprint_of(const Settings& settings);

}  // namespace stowage
