#pragma once

#include <functional>
#include <string_view>

#include "formats/snapshot_reader.hpp"
#include "live/client/client.hpp"

namespace stowage {

/// The cluster as it is now, equal to what reading a file from `stowage snapshot` would give. `adjust`, if
/// given, may change each object, with its kind, before it is trimmed and read, and sees it again if its
/// listing expires. It has no usage. Throws ApiError and InputError.
LoadedSnapshot read_live_snapshot(const KubeClient& client,
                                  const std::function<void(std::string_view, nlohmann::json&)>& adjust = {});

}  // namespace stowage
