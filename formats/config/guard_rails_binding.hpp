#pragma once

#include <vector>

#include "cluster/settings.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// The keys of a config that bound what a plan may do. Each is written only when it is set.
std::vector<bind::Member> guard_rail_members(Settings& settings);

}  // namespace stowage
