#pragma once

#include <string>

#include "planner/inspect.hpp"

namespace stowage {

/// For a person. Long lists are cut.
std::string inspection_text(const Snapshot& snapshot, const Settings& settings, const Inspection& found);

/// docs/commands.md lists its fields.
std::string inspection_json(const Snapshot& snapshot, const Settings& settings, const Inspection& found);

inline bool health_is_a_prior(const Settings& settings) { return settings.health.model == HealthModel{}; }

}  // namespace stowage
