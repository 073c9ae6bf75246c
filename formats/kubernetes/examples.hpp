#pragma once

#include <string>
#include <vector>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"

namespace stowage {

/// The first few distinct names, for a warning: "a, b, c and 12 more".
inline std::string examples(std::vector<std::string> names) {
  make_sorted_set(names);
  return some_of(names);
}

}  // namespace stowage
