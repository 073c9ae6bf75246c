#pragma once

#include <span>
#include <string>
#include <string_view>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "cluster/plan.hpp"

// What a plan takes down, and what the loss of a node or a zone would strand.

namespace stowage {

/// Adds what the worst losses would strand, and the `excused` pods. `when` is "Today" or "Afterwards".
void add_stranding(Page& page, std::string_view when, const Exposure& exposure,
                   std::span<const std::string> excused);

/// Says where a plan leaves the cluster more exposed than it is today, and what would prevent that.
void add_rise_in_stranding(Page& page, const Exposure& today, const Exposure& after);

/// Adds a line about the pods that `--survive` excuses, if there are any.
void add_excused(Page& page, std::span<const std::string> excused);

/// Adds the moves that start first, and what the plan's notes say of outages and losses.
void add_availability(Page& page, const Plan& plan);

/// The same as the members `start_first_moves`, `outages`, `exposure` and `excused` of an object.
void add_availability(Json& json, const Plan& plan);

}  // namespace stowage
