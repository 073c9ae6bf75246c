#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/settings.hpp"
#include "formats/document/binding.hpp"

// The settings that have a short form for the command line. A config may use that form too.

namespace stowage {

inline constexpr std::array<std::string_view, 3> survive_names = {"none", "node", "zone"};

/// All that can be allowed.
std::vector<std::string_view> allowance_names();

/// Those that are granted, as `--allow` takes them.
std::vector<std::string_view> granted_names(const Allowances& allowances);

/// A list of names, or "a,b". They replace what was granted before.
Binding bind_allowances(Allowances& allowances);

/// The same for some pods: one name at least, and no cleanup.
Binding bind_lifted(Lift& lift);

/// `map`, or text such as `example`, "a=1,b=2", which must outlive it. `item` is a pattern for "a=1".
Binding with_short_form(const Binding& map, const std::string& item, std::string_view example);

/// Numbers by objective that are not negative: a map, or "resource=3,loss=1".
Binding bind_weights(Objectives& weights);

/// Weights of which one at least is above 0.
Binding bind_strategy(Objectives& weights);

/// A plan's values of the objectives.
Binding bind_scores(Objectives& scores);

}  // namespace stowage
