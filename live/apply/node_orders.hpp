#pragma once

#include <string>
#include <vector>

#include "live/providers/provider.hpp"

// Orders as the lease holds them.

namespace stowage {

/// Of one plan. The lease has room for 256 KiB of annotations.
inline constexpr int most_orders = 300;

/// Empty when there are none.
std::string orders_text(const std::vector<NodeOrder>& orders);

/// Throws InputError when the text is damaged.
std::vector<NodeOrder> parse_orders(const std::string& text);

/// A warning that these orders of an earlier apply may be paid for. Empty when there are none.
std::string unsettled_orders_warning(const std::vector<NodeOrder>& orders);

}  // namespace stowage
