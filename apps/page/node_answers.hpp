#pragma once

#include <span>
#include <string>
#include <vector>

#include "apps/text/json.hpp"
#include "apps/text/money.hpp"
#include "models/model.hpp"

// What `explain --node` says, for web/data/answers.js. What holds a node is the same in every plan, and
// always there. Whether a plan could release one more node takes a search, a *trial*, and only so many are
// made.

namespace stowage {

/// By node: what holds it, and the plans that release it.
Json page_holds(const Model& model, std::span<const PlanSteps> plans);

struct PlanTrials {
  int plan = 0;
  Json by_node;
};

/// Tries the plans in the order of `ids`, and each plan's dearest nodes first. The larger the cluster, the
/// fewer trials are made. The limit is a count and no time, so that equal runs give equal pages.
std::vector<PlanTrials> page_trials(const Model& model, std::span<const PlanSteps> plans,
                                    std::span<const int> ids, Money money);

}  // namespace stowage
