#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"

namespace stowage {

struct LoadedSnapshot {
  Snapshot snapshot;
  std::vector<std::string> warnings;  ///< What was missing or left out, and what to do. Safe on a terminal.

  /// What YARN's files among the inputs say.
  std::optional<PartitionSettings> partitions;
  std::optional<std::vector<Queue>> queues;

  Usage usage;  ///< What `stowage snapshot` recorded. It is not yet a forecast.
};

/// Reads and merges files, folders and `-` for standard input: Kubernetes objects as JSON or YAML, or a CSV
/// cluster. The result does not depend on the order of files or objects. Kubernetes text is streamed, so
/// memory follows the number of objects. Bad or truncated input throws InputError, and never gives part of a
/// snapshot.
LoadedSnapshot read_snapshot(std::span<const std::filesystem::path> paths);

}  // namespace stowage
