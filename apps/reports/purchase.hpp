#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/text/json.hpp"
#include "apps/text/money.hpp"
#include "apps/text/page.hpp"
#include "cluster/snapshot.hpp"

// The nodes that a plan adds, and what they cost while the old ones are still there.

namespace stowage {

/// New nodes that are alike.
struct NewNodeGroup {
  std::string pool;
  std::string instance_type;
  std::string zone;
  bool spot = false;
  bool estimated = false;       ///< Their allocatable is.
  std::optional<double> price;  ///< Of one, per hour.
  std::vector<std::string> nodes;
};

/// Sorted by pool, type and zone. Throws InputError when the snapshot does not know what one would be like.
std::vector<NewNodeGroup> new_node_groups(const Snapshot& snapshot, std::span<const Provision> provisions);

/// "m6a.large in us-east-1a, in the pool web, spot".
std::string description_of(const NewNodeGroup& group);

/// `Purchase::payback_hours` means nothing when only the old nodes have prices, or only the new.
enum class Payback { shown, left_out };

/// Adds the nodes, the overlap, and what `apply` needs.
void add_purchase(Page& page, std::span<const NewNodeGroup> groups, const Purchase& purchase,
                  Payback payback = Payback::shown);

Json group_json(const NewNodeGroup& group);

/// docs/commands.md lists its fields.
Json purchase_json(std::span<const NewNodeGroup> groups, const Purchase& purchase, Money money);

}  // namespace stowage
