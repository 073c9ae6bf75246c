#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/prices/offer.hpp"

// Matching the regions and zones of a catalog with those of the nodes.

namespace stowage {

/// Drops the rows of other regions than the nodes'. Throws InputError when the catalog has several, and the
/// nodes are not in just one of them.
void keep_the_nodes_region(Offers& offers, const Snapshot& snapshot, std::vector<std::string>& warnings);

/// AWS names a zone differently in each account, so public lists have ids, such as "use1-az2".
class ZoneNames {
 public:
  /// Warns of the nodes' zones that it cannot find among the catalog's.
  ZoneNames(const Offers& offers, const Snapshot& snapshot, std::vector<std::string>& warnings);

  /// Whether a row for these zones of the catalog holds where a node is, or may.
  bool reach_a_node(std::span<const std::string> zones) const;

  /// The zones by the nodes' names, sorted, with those that cannot be told. Empty when none can.
  std::vector<std::string> as_the_nodes_say(std::vector<std::string> zones) const;

 private:
  std::map<std::string, std::string, std::less<>> names_;  ///< The nodes', by the catalog's.
  std::set<std::string> unmatched_;
};

}  // namespace stowage
