#pragma once

#include <string>
#include <vector>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "scheduler/explain.hpp"

namespace stowage {

/// One answer, for people and for programs.
struct Explanation {
  Page page;
  Json json;
};

/// `releasing` are the run's other plans that release the node.
Explanation explanation_of(int plan, const std::string& node, const NodeAnswer& answer,
                           const std::vector<int>& releasing);
Explanation explanation_of(int plan, const std::string& pod, const PodAnswer& answer);
Explanation explanation_of(const PlanSummary& plan, const std::vector<BlockerGroup>& groups);

/// For each cause: the pod, the reason and the smallest change.
Rows cause_rows(const std::vector<Cause>& causes);
Json causes_json(const std::vector<Cause>& causes);

}  // namespace stowage
