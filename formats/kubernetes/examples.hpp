#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "formats/kubernetes/sorted_set.hpp"

namespace stowage {

/// The first few distinct names, for a warning: "a, b, c and 12 more".
inline std::string examples(std::vector<std::string> names) {
  make_sorted_set(names);
  const std::size_t shown = std::min<std::size_t>(names.size(), 3);
  const std::string more = names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "";
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + shown, ", "), more);
}

}  // namespace stowage
