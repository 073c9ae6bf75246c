#pragma once

#include <string>

namespace stowage {

/// A rule's "no", for people.
struct Refusal {
  std::string rule;
  std::string reason;
};

}  // namespace stowage
