#pragma once

#include <string>
#include <vector>

#include "cluster/run.hpp"
#include "models/model.hpp"
#include "planner/steps/step.hpp"

namespace stowage {

/// One pod of each family of which some wave stops every Ready pod.
std::vector<PodId> outages_in(const Problem& problem, const std::vector<std::vector<Step>>& waves);

/// Fills a valid plan's `outages` and `exposure`. That takes longer than a replay, so it is done only for
/// plans that someone will see.
void add_exposure(const Model& model, PlanSteps& steps, PlanSummary& summary);

/// The pods that `Settings::survive` cannot protect today either, by name.
std::vector<std::string> excused_in(const Model& model);

}  // namespace stowage
