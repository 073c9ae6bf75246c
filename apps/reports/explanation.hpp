#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/reports/purchase.hpp"
#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// One answer, for people and for programs.
struct Explanation {
  Page page;
  Json json;
};

/// What the run says of a node, beside the answer.
struct NodeInRun {
  std::string name;
  std::vector<int> releasing;         ///< The other plans that release it.
  std::optional<NewNodeGroup> added;  ///< Set when the plan adds it.
};

Explanation explanation_of(int plan, const NodeInRun& node, const NodeAnswer& answer, Money money);
Explanation explanation_of(int plan, const std::string& pod, const PodAnswer& answer);
Explanation explanation_of(const PlanSummary& plan, const std::vector<BlockerGroup>& groups, Money money);

/// For each cause: the pod, the reason and the smallest change.
Rows cause_rows(const std::vector<Cause>& causes);
Json causes_json(const std::vector<Cause>& causes);

}  // namespace stowage
