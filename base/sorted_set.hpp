#pragma once

#include <algorithm>
#include <vector>

namespace stowage {

/// Sorts `items` and drops repeats, so that lists which mean the same compare equal.
template <typename Item>
void make_sorted_set(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace stowage
