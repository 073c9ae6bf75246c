#pragma once

#include <optional>

#include "apps/options/search_options.hpp"
#include "optimizer/ranks/follower.hpp"
#include "statistics/forecast/forecast.hpp"

namespace stowage {

/// What `optimize` reads.
struct RunInput {
  RankInput search;  ///< With any assumed sizes.
  ForecastReport forecast;
  Bill bill;

  // For a what-if.
  std::optional<Snapshot> as_it_is;
  std::vector<SizingWorth::Gain> gains;
};

RunInput load_run_input(const Arguments& arguments, const SearchOptions& options);

/// For a what-if, searches the cluster as it is, in half of the time that `control` has left.
std::optional<SizingWorth> worth_without_new_sizes(const RunInput& input, const RunControl& control);

}  // namespace stowage
