#pragma once

#include <string>

#include "live/client/client.hpp"

// How an operator who has only kubectl holds a loop: by annotations on the namespace of its lease. They throw
// ApiError.

namespace stowage::service {

/// Each is empty when it is absent.
struct Annotations {
  std::string paused;   ///< Also empty for "false".
  std::string resumed;  ///< Any new text ends a stop.

  bool operator==(const Annotations&) const = default;
};

Annotations read_annotations(const KubeClient& client, const std::string& space);

/// Sets the first, or else removes it and renews the second.
void annotate_as_paused(const KubeClient& client, const std::string& space, bool paused);

}  // namespace stowage::service
