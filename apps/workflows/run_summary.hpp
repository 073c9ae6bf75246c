#pragma once

#include <string>

#include "apps/workflows/chosen_plan.hpp"

namespace stowage {

/// What a reviewer needs to know of a plan, in Markdown. `folder` is the run's, as the user named it.
std::string summary_markdown(const RunReader& reader, const ChosenPlan& chosen, const std::string& folder);

}  // namespace stowage
