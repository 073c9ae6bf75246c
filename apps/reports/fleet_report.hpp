#pragma once

#include <vector>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "scheduler/fleet/fleet.hpp"

namespace stowage {

void add_standings(Page& page, const std::vector<ClusterStanding>& standings);
Json standings_json(const std::vector<ClusterStanding>& standings);

}  // namespace stowage
