#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/usage/collector.hpp"

// What `kubectl top` prints for pods, containers or nodes, with its header or without.

namespace stowage {

struct TopSample {
  Part part;
  std::string resource;
  double amount = 0;
  std::optional<Timestamp> time;  ///< Only where a line with a date stands above the table.
  std::string file;
};

/// Goes by the first few lines.
bool looks_like_top(std::string_view head);

/// With no header, two names may be a namespace and a pod, or a pod and a container: `snapshot` decides.
/// Throws InputError when it does not, and for a row that cannot be read.
std::vector<TopSample> read_top(std::string_view text, const std::string& file, const Snapshot& snapshot,
                                std::vector<std::string>& warnings);

}  // namespace stowage
