#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"

// Measured usage as CSV, Prometheus results, metrics.k8s.io replies and the output of `kubectl top`.
// docs/forecasting.md describes them.

namespace stowage {

struct UsageFile {
  std::filesystem::path path;
  std::string resource;  ///< What the file measures, such as "cpu" or "memory_mib". Empty lets the file say.

  /// Reads "FILE" or "RESOURCE=FILE". Text that is an existing file's name is taken for that.
  static UsageFile named(std::string_view text);

  bool operator==(const UsageFile&) const = default;
};

/// `given`, with each folder replaced by its files, and the tables named usage-* among a snapshot's files.
std::vector<UsageFile> find_usage_files(std::span<const std::filesystem::path> snapshot,
                                        std::span<const UsageFile> given);

/// One series for each subject and resource, sorted by them: a pod's containers are added up, and files that
/// continue each other are joined. Warnings are safe to print. Bad input throws InputError, and so does a
/// file whose resource or unit nothing states.
Usage read_usage(std::span<const UsageFile> files, std::vector<std::string>& warnings);

/// Finds the files as `find_usage_files` does, and reads them for `snapshot`, which was read from `paths`. A
/// file in a given folder that shows no sign of usage is skipped with a warning. What `kubectl top` printed
/// has no time, so it counts as taken with the last other sample, or else with the snapshot.
Usage read_usage_for(const Snapshot& snapshot, std::span<const std::filesystem::path> paths,
                     std::span<const UsageFile> given, std::vector<std::string>& warnings);

/// Adds the series of `fallback` whose resource `usage` does not measure at all, and keeps it sorted.
void add_other_resources(Usage& usage, Usage fallback);

}  // namespace stowage
