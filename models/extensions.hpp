#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/rule.hpp"
#include "models/term.hpp"

// Adding your own rules and costs: derive from Rule or Term, list it here, and hand the Extensions to
// `optimize`, `verify` or the scheduler. Each sees the cluster through a Placement and its Problem.
// docs/architecture.md has an example.

namespace stowage {

/// A program's own rules and costs. Each function is called once, with the snapshot's placement.
struct Extensions {
  std::vector<std::function<std::unique_ptr<Rule>(const Placement&)>> rules;

  /// Added to what the search makes small, in units of a typical move's loss. They are no objectives.
  std::vector<std::function<std::unique_ptr<Term>(const Placement&)>> costs;
};

}  // namespace stowage
