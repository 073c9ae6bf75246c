#pragma once

#include <optional>
#include <vector>

#include "apps/options/inputs.hpp"
#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "scheduler/scheduling.hpp"

// What `place`, `recover` and `rebalance` take and give alike.

namespace stowage {

inline const Option plan_output_option{.name = "--output",
                                       .value = "PLAN",
                                       .help = "The plan to write, or - for standard output",
                                       .letter = 'o',
                                       .formats = plan_formats};

/// A subcommand's `own` options, then those of all three, then the inputs'.
std::vector<Option> with_scheduling_options(std::vector<Option> own);

struct SchedulingInputs {
  Snapshot snapshot;  ///< As the plans of `--after` leave it.
  Settings settings;
  std::optional<Plan> guide;

  SchedulerControl control() const { return {guide ? &*guide : nullptr}; }
};

/// As `after`, but among nodes that have no prices the new ones have none either, so that units do not mix.
Snapshot cluster_left_by(Snapshot snapshot, const Plan& plan);

SchedulingInputs load_scheduling_inputs(const Arguments& arguments);

/// Writes the plan if asked to, and prints either the page or the JSON object.
void deliver_plan(const Arguments& arguments, Plan plan, Page page, const Json& json);

/// The same, after adding the warnings and what all three report of their plans.
void deliver(const Arguments& arguments, Scheduled result, Page page, Json json);

Json obstacles_json(const std::vector<Obstacle>& obstacles);

}  // namespace stowage
