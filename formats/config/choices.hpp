#pragma once

#include "cluster/settings.hpp"
#include "formats/document/binding.hpp"

// The settings that have a short form for the command line. A config may use that form too.

namespace stowage {

/// All that can be allowed.
std::vector<std::string_view> allowance_names();

/// A list of names, or "a,b".
Binding bind_allowances(Allowances& allowances);

/// Numbers by objective that are not negative: a map, or "resource=3,loss=1".
Binding bind_weights(Objectives& weights);

/// Weights of which one at least is above 0.
Binding bind_strategy(Objectives& weights);

/// A plan's values of the objectives.
Binding bind_scores(Objectives& scores);

}  // namespace stowage
