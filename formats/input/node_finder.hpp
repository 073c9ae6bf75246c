#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/snapshot.hpp"

namespace stowage {

/// What a table may call its column of nodes, the likeliest first.
inline constexpr std::array<std::string_view, 7> node_column_names = {
    "node", "node_name", "host", "hostname", "server", "machine", "instance"};

/// Finds a node by what other systems call it. The snapshot's nodes must outlive it, and keep their names.
class NodeFinder {
 public:
  explicit NodeFinder(const Snapshot& snapshot);

  /// The node's position. Takes its name, an address or its hostname label, in any letter case, with or
  /// without a domain, and as host:port or a URL. None when no node fits, or several do.
  std::optional<int> find(std::string_view text) const;

 private:
  using Index =
      std::map<std::string, std::optional<int>, std::less<>>;  ///< None for a name that nodes share.

  const Snapshot& snapshot_;
  Index names_;
  Index short_names_;  ///< Those that have a domain, without it.
};

}  // namespace stowage
