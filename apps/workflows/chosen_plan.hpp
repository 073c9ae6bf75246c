#pragma once

#include <string>
#include <vector>

#include "apps/cli/command.hpp"
#include "apps/text/page.hpp"
#include "formats/run/run_folder.hpp"

// Picking one plan of a run, for `choose` and for the summary that `report` writes.

namespace stowage {

/// The options that say which plan.
std::vector<Option> choosing_options();

/// Those of them of which at most one may be given.
inline const std::vector<std::string> ways_to_choose = {"--id", "--strategy", "--weights"};

struct ChosenPlan {
  int id = 0;
  std::string grounds;    ///< Follows "Chose plan 3".
  bool steady = false;    ///< Whether that strategy chose it.
  RunSummary run;         ///< With the limits and strategies that were asked for.
  RunSummary considered;  ///< The same, less the plans that were passed over.
  Plan plan;
};

/// Warns when it falls back on "do nothing".
ChosenPlan choose_as_asked(const Arguments& arguments, const RunReader& reader);

/// Adds what the plan saves, buys and takes down, beside today's figures.
void add_chosen_plan(Page& page, const RunReader& reader, const ChosenPlan& chosen, bool says_saving = true);

}  // namespace stowage
