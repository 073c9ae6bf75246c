#pragma once

#include <string_view>

namespace stowage {

/// Names become folders and parts of URLs.
inline bool is_cluster_name(std::string_view name) {
  return !name.empty() && name.size() <= 63 && !name.starts_with('.') && !name.starts_with('-') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") ==
             std::string_view::npos;
}

}  // namespace stowage
