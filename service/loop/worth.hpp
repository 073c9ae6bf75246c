#pragma once

#include <map>
#include <optional>
#include <string>

#include "cluster/run.hpp"

namespace stowage::service {

/// What a round allows a plan, beside the limits of the run's settings.
struct Bar {
  double min_saving = 0;  ///< A share of the price.
  int most_moves = 0;
  std::optional<double> hours_left;  ///< Of the window.
};

struct Pick {
  int id = 0;           ///< 0 when no plan is worth carrying out.
  std::string why_not;  ///< For 0.
};

/// The plan that the run's strategy, by default steady, takes among those that clear the bar and pay for
/// their moves at steady's rates. One that only releases empty nodes needs no least saving, and the others
/// count theirs from it.
Pick pick_worthwhile(const RunSummary& run, const Bar& bar);

/// The run's summary, with each plan dearer by the price of those of these nodes that it puts pods on. They
/// would otherwise go for nothing, so to fill them and release others saves nothing.
RunSummary charged_for_filling(const Run& run, const std::map<std::string, double>& nodes);

/// The run with only the plans that a later round may well take: the cheapest, the one that was picked, and
/// the best at steady's rates, also within a half, a quarter and an eighth of its moves. They are numbered
/// anew.
Run thinned_for_rounds(Run run, int picked);

}  // namespace stowage::service
