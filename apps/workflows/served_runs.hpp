#pragma once

#include <map>
#include <string>

#include "apps/cli/arguments.hpp"
#include "apps/page/report.hpp"

namespace stowage {

/// The report of each `--run [NAME=]RUN`. A run without a name takes its folder's. Throws InputError.
std::map<std::string, ReportData> served_runs(const Arguments& arguments);

}  // namespace stowage
