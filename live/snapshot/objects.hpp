#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "formats/kubernetes/kind.hpp"
#include "live/client/client.hpp"
#include "live/snapshot/draft.hpp"

namespace stowage {

/// Adds a cluster's objects, trimmed, and counts them. `adjust`, if given, sees each whole. A kind that is
/// forbidden or not served is a warning if plans are still safe without it. All else throws ApiError.
std::map<ObjectKind, std::size_t> add_objects(
    const KubeClient& client, const std::function<void(std::string_view, nlohmann::json&)>& adjust,
    SnapshotDraft& draft);

/// A sentence that names the right to list `resource`, such as "csinodes.storage.k8s.io".
std::string needed_right(std::string_view resource);

}  // namespace stowage
