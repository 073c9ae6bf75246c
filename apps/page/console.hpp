#pragma once

#include <map>
#include <string>
#include <vector>

#include "apps/page/report.hpp"
#include "service/http/router.hpp"

namespace stowage {

/// What the service does, and the console therefore shows.
struct ConsoleParts {
  bool fleet = true;
  bool loops = false;
};

/// The operator's console at `/`, and the runs that it shows, by name. The page holds no data, so anyone may
/// fetch it. It gets all else with the token that it asks for when `needs_token`.
std::vector<service::Route> console_routes(std::map<std::string, ReportData> runs, bool needs_token,
                                           ConsoleParts parts);

}  // namespace stowage
