#pragma once

#include <string>

#include "cluster/choice.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// A map by objective and "moves", or "occupancy=today,moves=50". Limits that it does not name stay.
Binding bind_choice_limits(ChoiceLimits& limits);

/// The config's `choose`. What it leaves out stays.
Binding bind_choice(ChoiceSettings& choice);

/// As a config has it: "12", "today", "today+2" or "today-10%".
std::string limit_text(const ChoiceLimit& limit);

}  // namespace stowage
