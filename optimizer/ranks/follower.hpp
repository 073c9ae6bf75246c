#pragma once

#include <functional>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "optimizer/ranks/launch.hpp"

namespace stowage {

struct Extensions;

/// What a rank reads for itself. The leader checks the snapshot and the settings against its own.
struct RankInput {
  Snapshot snapshot;
  Settings settings;
  int threads = 0;                         ///< 0 uses every core.
  const Extensions* extensions = nullptr;  ///< The same as the leader's.
};

/// The whole life of a rank other than 0: calls `read`, and does the Leader's tasks until that is destroyed.
/// Whatever goes wrong, in `read` too, is thrown by the leader and not here, so that the user hears it once.
void follow(const Launch& launch, const std::function<RankInput()>& read);

}  // namespace stowage
