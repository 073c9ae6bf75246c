#pragma once

#include <map>

#include "live/client/client.hpp"
#include "live/snapshot/collections.hpp"
#include "live/snapshot/draft.hpp"

namespace stowage {

/// Adds a cluster's objects, trimmed, as they are listed, and counts them. Throws ApiError.
std::map<ObjectKind, std::size_t> add_objects(const KubeClient& client, SnapshotDraft& draft);

}  // namespace stowage
