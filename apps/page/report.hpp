#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formats/run/run_folder.hpp"

// A run as a page. docs/report.md describes it.

namespace stowage {

struct ReportOptions {
  std::string folder = "RUN";  ///< How the commands on the page name the run.
  std::size_t max_bytes = 19'500'000;
};

struct ReportData {
  std::string json;           ///< All that the page shows.
  std::vector<int> left_out;  ///< The plans whose moves and loads did not fit, in order. The page names them.
};

/// Keeps the details of the strategies' plans first, then of those that span the front, while the page stays
/// within `max_bytes`. Equal runs give equal bytes. Throws InputError for a damaged run, and when not even
/// "do nothing" fits.
ReportData report_data(const RunReader& run, const ReportOptions& options = {});

/// One file that needs nothing else.
std::string report_html(const ReportData& data);
std::string report_html(const RunReader& run, const ReportOptions& options = {});

}  // namespace stowage
