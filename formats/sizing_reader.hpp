#pragma once

#include "cluster/containers.hpp"
#include "formats/snapshot_reader.hpp"

namespace stowage {

/// As `read_snapshot`, and in the same pass fills any `sizing`.
LoadedSnapshot read_snapshot_and_sizes(std::span<const std::filesystem::path> paths, SizingFacts* sizing);

}  // namespace stowage
