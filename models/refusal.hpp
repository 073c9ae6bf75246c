#pragma once

#include <string>

namespace stowage {

/// Why not: why a pod may not go to a node, a step may not be taken, or a node must stay. The public
/// Violation, Obstacle, Cause and Blocker are views of it.
struct Refusal {
  std::string rule;    ///< The name of a rule or a hold.
  std::string reason;  ///< For people. Empty where the name says it all.
  std::string pod;     ///< The pod in the way, if that is not the one asked about.
  std::string remedy;  ///< What would lift it, where that is known.
};

}  // namespace stowage
