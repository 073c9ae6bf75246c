#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "planner/emptying.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// A node that was to be drained, and that the plan does not release.
struct KeptNode {
  std::string name;
  bool emptied = false;
  std::vector<Cause> causes;  ///< At least one.
};

struct Drain {
  std::vector<std::string> nodes;  ///< Those asked for, sorted.
  Emptied result;
  std::vector<KeptNode> kept;
  std::optional<double> saving;  ///< Per hour. None when prices are relative.
};

Page drain_text(const Drain& drain);

/// docs/drain.md lists its fields.
Json drain_json(const Drain& drain);

}  // namespace stowage
