#include "apps/workflows/chosen_plan.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "apps/options/choice_options.hpp"
#include "apps/reports/availability.hpp"
#include "apps/reports/choice_report.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/purchase.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/config.hpp"
#include "formats/config/config_file.hpp"
#include "optimizer/choice_limits.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/steady_aim.hpp"

namespace stowage {
namespace {

/// The run's summary, with the settings for choosing that the config and the options replace.
RunSummary summary_as_asked(const Arguments& arguments, const RunReader& reader) {
  RunSummary summary = reader.summary();
  ChoiceSettings& choice = summary.settings.choose;
  if (arguments.has("--config")) {
    const ConfigFile config(arguments.text("--config"));
    for (const auto& [name, weights] : config.settings({}).strategies)
      summary.settings.strategies[name] = weights;
    choice = config.choice_over(choice);
  }
  // Whoever names a plan has looked at it, so only the limits that are given with it apply.
  if (arguments.has("--id")) choice.limits = {};
  choice.limits = with_given_limits(choice.limits, arguments);
  if (const auto most = arguments.count("--max-moves")) {
    if (with_given_limits({}, arguments).moves != ChoiceLimits{}.moves)
      throw InputError("--max-moves and --limit moves=N cannot go together");
    choice.limits.moves = {ChoiceLimit::Kind::outright, static_cast<double>(*most)};
  }
  return summary;
}

/// Release 0.1 did not store it.
SteadyBasis basis_from_snapshot(const RunReader& reader) {
  const Snapshot snapshot = reader.snapshot();
  std::vector<PlanSteps> plans;
  for (const PlanSummary& plan : reader.summary().plans) plans.push_back(reader.steps(plan.id));
  return steady_basis_of(Model(snapshot, reader.summary().settings), plans);
}

ChosenPlan by_id(const Arguments& arguments, const RunSummary& summary, int id) {
  if (const auto& purchase = summary.plans[id].purchase; purchase && arguments.has("--no-new-nodes"))
    throw InputError(
        fmt::format("plan {} adds {}, against --no-new-nodes", id, counted(purchase->nodes, "node")));
  const std::optional<int> max_moves = arguments.count("--max-moves");
  if (max_moves && summary.plans[id].moves > *max_moves) {
    throw InputError(
        fmt::format("plan {} has {}, more than --max-moves", id, counted(summary.plans[id].moves, "move")));
  }
  if (const std::string missed = limits_missed_by(summary, summary.plans[id]); !missed.empty())
    throw InputError(fmt::format("plan {} has {}", id, missed));
  return {id, "by its id"};
}

/// Leaves in `summary` the plans that were considered, with their ids.
ChosenPlan choice_of(const Arguments& arguments, const RunReader& reader, RunSummary& summary) {
  if (const auto id = arguments.count("--id", 0, static_cast<int>(summary.plans.size()) - 1))
    return by_id(arguments, summary, *id);
  const bool passes_over = arguments.has("--no-new-nodes") && std::erase_if(summary.plans, adds_nodes) > 0;
  ChosenPlan choice;
  if (arguments.has("--weights")) {
    choice = {choose(summary, parse_weights(arguments.text("--weights"))), "by the weights given"};
  } else {
    const std::string name =
        arguments.has("--strategy") ? arguments.text("--strategy") : default_strategy_of(summary.settings);
    const bool steady = is_steady(name, summary.settings);
    if (steady && !summary.steady_basis) summary.steady_basis = basis_from_snapshot(reader);
    choice = {choose_by(summary, name), "by the strategy " + name, steady};
  }
  if (passes_over) choice.grounds += ", among those that add no node";
  const int nearest = nearest_to_limits(summary);
  if (nearest > 0 && missed_limits(summary, summary.plans[nearest]).empty()) return choice;
  if (passes_over && nearest == 0) {
    print_warning(
        "every plan adds nodes, so this one does nothing; optimize without --catalog for plans that add "
        "none");
  } else {
    warn_of_no_choice(summary);
  }
  return {0, "for want of another"};
}

}  // namespace

std::vector<Option> choosing_options() {
  return {{"--id", "N", "This plan. 0 is \"do nothing\""},
          {.name = "--strategy",
           .value = "NAME",
           .help = "balanced, steady, cheapest, safest, gentlest, or a config's own. The default "
                   "is steady for a run under --profile production, and otherwise balanced",
           .usual_values = {built_in_strategies.begin(), built_in_strategies.end()}},
          {"--weights", "NAME=W,...", "Weights by objective, such as resource=3,loss=1. The rest are 0"},
          {"--max-moves", "N", "Consider only plans with at most so many moves"},
          {"--no-new-nodes", "", "Consider only plans that add no node, and so need no provider"},
          limit_option,
          {"--config", "FILE", "A config whose strategies and `choose` are laid over the run's"}};
}

ChosenPlan choose_as_asked(const Arguments& arguments, const RunReader& reader) {
  RunSummary summary = summary_as_asked(arguments, reader);
  warn_of_hourly_limit(summary);
  RunSummary considered = summary;
  ChosenPlan chosen = choice_of(arguments, reader, considered);
  summary.steady_basis = considered.steady_basis;
  chosen.run = std::move(summary);
  chosen.considered = std::move(considered);
  chosen.plan = reader.plan(chosen.id);
  return chosen;
}

void add_chosen_plan(Page& page, const RunReader& reader, const ChosenPlan& chosen, bool says_saving) {
  const RunSummary& summary = chosen.run;
  const Plan& plan = chosen.plan;
  page.line(
      fmt::format("Chose plan {} {}: {}.", chosen.id, chosen.grounds, outline_of(summary.plans[chosen.id])));
  if (const double saved = price_saved_by(summary, summary.plans[chosen.id]);
      says_saving && !summary.relative_prices && saved != 0) {
    page.line(fmt::format("It {} {}.", saved > 0 ? "saves" : "raises the price by",
                          Money(false).words(std::abs(saved))));
  }
  if (const auto least = summary.plans[chosen.id].least_moves)
    page.line(fmt::format("Any plan at this price or less has at least {}.", counted(*least, "move")));
  add_menu(page, summary, std::array{chosen.id});
  if (!plan.cleanup.empty()) {
    page.line(fmt::format("It first clears {}.", counted(std::ssize(plan.cleanup), "stuck pod")));
  }
  if (plan.notes.purchase)
    add_purchase(page, new_node_groups(reader.snapshot(), plan.provision), *plan.notes.purchase);
  add_availability(page, plan);
  if (const auto& today = summary.plans.at(0).exposure; today && plan.notes.exposure)
    add_rise_in_stranding(page, *today, *plan.notes.exposure);
}

}  // namespace stowage
