#include "apps/workflows/run_summary.hpp"

#include <cmath>

#include <fmt/format.h>

#include "apps/reports/bill_report.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/run_report.hpp"
#include "apps/reports/sizing_report.hpp"
#include "apps/text/shell_line.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::size_t most_released_named = 30;
constexpr std::size_t most_payers_named = 15;

/// "saves 730 a month (55.6%)".
std::string effect_on_price(const RunSummary& run, const PlanSummary& plan) {
  const double saved = price_saved_by(run, plan);
  if (saved == 0) return "leaves the price as it is";
  return fmt::format("{} {}{} ({})", saved > 0 ? "saves" : "raises the price by",
                     Money(run.relative_prices).words(std::abs(saved)),
                     run.relative_prices ? " relative units" : "", percent(std::abs(saving_of(run, plan))));
}

}  // namespace

std::string summary_markdown(const RunReader& reader, const ChosenPlan& chosen, const std::string& folder) {
  const RunSummary& run = chosen.run;
  Page page(Page::Markup::markdown);
  page.heading(fmt::format("{} {} {}", run.settings.what_if.empty() ? "Plan" : "With new sizes, plan",
                           chosen.id, effect_on_price(run, run.plans.at(chosen.id))));
  add_what_if_notice(page, run.settings);
  add_chosen_plan(page, reader, chosen, false);
  if (const auto& released = chosen.plan.release; !released.empty()) {
    page.section(fmt::format("It releases {}: {}.", counted(std::ssize(released), "node"),
                             some_of(released, most_released_named)));
  }
  if (run.plans.size() > 1) {
    page.heading("What could be saved");
    page.line(fmt::format("The run has {}. The cheapest, plan 1, {}.",
                          counted(std::ssize(run.plans) - 1, "verified plan"),
                          effect_on_price(run, run.plans[1])));
    add_savings_ladder(page, run);
  }
  if (run.bill && !run.bill->shares.empty()) {
    page.heading("Who pays today");
    add_bill(page, *run.bill, Money(run.relative_prices), most_payers_named);
  }
  page.heading("To export this plan");
  page.command(shell_line({"stowage", "choose", folder.starts_with('-') ? "./" + folder : folder, "--id",
                           std::to_string(chosen.id), "-o", "plan.json"}));
  return page.text();
}

}  // namespace stowage
