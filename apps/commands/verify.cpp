#include "planner/verify.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/options/inputs.hpp"
#include "apps/reports/availability.hpp"
#include "apps/reports/plan_lines.hpp"
#include "apps/reports/purchase.hpp"
#include "apps/reports/sizing_report.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/scheduling_run.hpp"
#include "cluster/fingerprint.hpp"
#include "formats/plan/plan_file.hpp"
#include "models/assumed_sizes.hpp"
#include "models/node_health.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

void print_violation(const std::string& file, const Violation& violation) {
  Page page;
  page.line(fmt::format("Invalid: {} breaks the rule \"{}\"{}:", file, violation.rule,
                        violation.wave > 0 ? fmt::format(" in wave {}", violation.wave) : ""));
  page.command(violation.message);
  print_result(page.text());
}

/// A node with no price is priced by its size, in units that cannot be added to money.
bool mixes_units(const Snapshot& snapshot, std::span<const NewNodeGroup> added) {
  const bool relative = has_relative_prices(snapshot);
  return std::ranges::any_of(added,
                             [&](const NewNodeGroup& group) { return group.price.has_value() == relative; });
}

void add_priced_scores(Page& page, const Snapshot& snapshot, const PlanSummary& summary, bool mixed) {
  const Money money(has_relative_prices(snapshot));
  add_scores(page, std::array{summary}, false, mixed ? std::nullopt : std::optional(money));
  if (mixed) {
    page.section(
        fmt::format("Resource, the price, is left open, as {} no price here. --catalog gives them one.",
                    money.is_real() ? "some new nodes have" : "today's nodes have"));
  } else if (money.is_real()) {
    page.section(fmt::format("Resource is the price {}.", money.unit()));
  }
}

void warn_of_other_snapshot(const std::string& file, const Plan& plan, const Inputs& inputs,
                            const std::string& fingerprint) {
  const auto is_from_a_catalog = [](const Provision& added) { return added.type.has_value(); };
  if (plan.settings && plan.settings->forecast.from_usage && !inputs.has_usage()) {
    print_warning(
        fmt::format("{} was made with measured usage, but none is given, so the verdict rests on other "
                    "loads than the plan did; add the same --usage",
                    file));
    return;
  }
  if (plan.fingerprint.empty()) return;
  if (inputs.snapshot.catalog.empty() && std::ranges::any_of(plan.provision, is_from_a_catalog)) {
    print_warning(
        fmt::format("{} was made with a catalog, but none is given, so its new nodes are taken to be as it "
                    "describes them, and its fingerprint is not compared; add the same --catalog",
                    file));
  } else {
    print_warning(fmt::format(
        "{} was made for another snapshot: its fingerprint is {}, and this one's is {}. If it was "
        "made with --catalog, --signals, --alerts or --prices, give the same files here, as they "
        "count as part of the snapshot",
        file, plan.fingerprint, fingerprint));
  }
}

void print_approval(const Snapshot& snapshot, const Settings& settings, Plan plan, const Verdict& verdict) {
  const Allowances& allow = settings.allow;
  const PlanSummary& summary = verdict.summary;
  Page page;
  page.line(fmt::format("Valid: {}.", outline_of(summary)));
  std::vector<std::string_view> allowed;
  allowed.reserve(allow.holds.size() + 2);
  if (allow.start_first) allowed.emplace_back("start-first");
  for (const Hold hold : allow.holds) allowed.push_back(name_of(hold));
  if (allow.cleanup) allowed.emplace_back("cleanup");
  std::vector<std::string> options;
  if (!allowed.empty()) options.push_back(fmt::format("--allow {}", fmt::join(allowed, ",")));
  if (settings.survive != Survive::none)
    options.emplace_back(settings.survive == Survive::node ? "--survive node" : "--survive zone");
  if (!options.empty()) page.line(fmt::format("It was checked under `{}`.", fmt::join(options, " ")));
  if (!settings.lift.empty()) page.line("Its settings also `lift` holds for some pods.");
  const std::vector<NewNodeGroup> added = new_node_groups(snapshot, plan.provision);
  const bool mixed = mixes_units(snapshot, added);
  add_priced_scores(page, snapshot, summary, mixed);
  if (summary.purchase)
    add_purchase(page, added, *summary.purchase, mixed ? Payback::left_out : Payback::shown);
  // What the file says of itself is not to be trusted.
  plan.notes = {.exposure = summary.exposure, .outages = verdict.outages, .excused = verdict.excused};
  add_availability(page, plan);
  add_what_if_notice(page, settings);
  print_result(page.text());
}

Exit run_verify(const Arguments& arguments) {
  std::vector<std::string> files = arguments.all("--after");
  files.push_back(arguments.text("--plan"));
  std::vector<Plan> plans(files.size());
  std::ranges::transform(files, plans.begin(), read_plan);
  Inputs inputs = load_inputs(arguments, plans.front().settings.value_or(Settings{}));
  if (arguments.has("--what-if"))
    inputs.snapshot =
        with_assumed_sizes(std::move(inputs.snapshot), plans.front().settings.value_or(Settings{}));

  // A later plan may name the snapshot as it was read, or as the plans before it leave it.
  std::vector<std::string> fingerprints;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const Plan& plan = plans[i];
    const std::string file = files[i] == "-" ? "the plan on standard input" : files[i];
    fingerprints.push_back(fingerprint_of(inputs.snapshot));
    const bool same_snapshot = std::ranges::count(fingerprints, plan.fingerprint) > 0;
    if (!same_snapshot && sizes_awaited_by(plan, inputs.snapshot).empty())
      warn_of_other_snapshot(file, plan, inputs, fingerprints.back());
    const Settings settings = inputs.settings(plan.settings.value_or(Settings{}));
    for (const std::string& gap : signal_gaps(inputs.snapshot, settings.health.model)) print_warning(gap);
    const Verdict verdict = verify(inputs.snapshot, settings, plan);
    if (verdict.violation) {
      print_violation(file, *verdict.violation);
      return Exit::negative_verdict;
    }
    if (same_snapshot && plan.settings == settings && plan.objectives != verdict.summary.objectives &&
        !mixes_units(inputs.snapshot, new_node_groups(inputs.snapshot, plan.provision))) {
      print_warning(fmt::format("the objectives that {} states are not those of its moves", file));
    }
    if (i + 1 == plans.size()) {
      print_approval(inputs.snapshot, settings, plan, verdict);
    } else {
      inputs.snapshot = cluster_left_by(std::move(inputs.snapshot), plan);
    }
  }
  return Exit::done;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Replay a plan on a snapshot, and name the first rule that it breaks",
          .options = with_input_options(
              {{.name = "--plan",
                .value = "PLAN",
                .help = "The plan, or - for standard input. Its own settings apply unless --config is given",
                .required = true},
               {.name = "--after",
                .value = "EARLIER_PLAN",
                .help = "A plan that is verified and carried out first. Repeat it for several, in order",
                .repeats = true},
               {"--what-if", "", "Give the snapshot the sizes that the plan assumes"}}),
          .run = run_verify};
}

}  // namespace stowage
