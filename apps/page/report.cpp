#include "apps/page/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/page/assets.hpp"
#include "apps/page/html.hpp"
#include "apps/page/node_answers.hpp"
#include "apps/page/part_writer.hpp"
#include "apps/page/plan_part.hpp"
#include "apps/page/roster_part.hpp"
#include "apps/page/run_facts.hpp"
#include "base/parallel.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "formats/plan/plan_file.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/steady_aim.hpp"
#include "planner/outcome.hpp"
#include "planner/state.hpp"
#include "planner/steps/step.hpp"

namespace stowage {
namespace {

/// More than the bytes that a part's name and punctuation take.
constexpr std::size_t part_overhead = 32;

int default_choice(const RunSummary& run) { return choose_by(run, default_strategy_of(run.settings)); }

/// Every plan's id, the most wanted first.
std::vector<int> by_priority(const RunSummary& run) {
  std::vector<int> ids;
  const auto add = [&](int id) {
    if (std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
  };
  add(0);
  add(default_choice(run));
  for (const std::string& name : strategy_names(run.settings)) add(choose_by(run, name));
  for (std::size_t size = 1; size < run.plans.size(); ++size) std::ranges::for_each(menu_of(run, size), add);
  for (const PlanSummary& plan : run.plans) add(plan.id);
  return ids;
}

std::string text_part(std::string_view text) {
  PartWriter part;
  part.bytes(text);
  return part.packed();
}

/// A plan file with only what all the run's plans share, for the page to fill in.
std::string plan_frame(const RunSummary& run) { return plan_json(named_plan(run, {}, 0, {})); }

Json shared_parts(const RunSummary& run, const Roster& roster, const Model& model,
                  std::span<const PlanSteps> plans) {
  const Problem& problem = model.problem();
  const int usual = default_choice(run);
  return Json::object(
      {{"nodes", text_part(page_nodes(run, problem, roster.new_nodes).text())},
       {"roster", roster_part(roster, plans)},
       {"blockers", text_part(page_blockers(run, problem.snapshot(), usual, plans[usual]).text())},
       {"holds", text_part(page_holds(model, plans).text())},
       {"costs", text_part(page_costs(run).text())},
       {"frame", text_part(plan_frame(run))}});
}

std::string data_text(const Json& summary, const Json& parts) {
  return Json::object({{"summary", summary}, {"parts", parts}}).text();
}

std::vector<NodeLoads> loads_after(const Model& model, std::span<const PlanSteps> plans) {
  std::vector<NodeLoads> loads(plans.size());
  for_each_in_parallel(plans.size(), [&](std::size_t id) {
    State state(model);
    state.adopt(end_of(model.problem(), plans[id]));
    Positions end = positions_of(model.problem());
    steps_of(plans[id], end);
    loads[id] = node_loads(state.placement(), end.released);
  });
  return loads;
}

/// Returns the ids of those for which there was no room.
std::vector<int> add_plans(Json& parts, PlanPacker& packer, const RunSummary& run, const Roster& roster,
                           std::span<const PlanSteps> plans, std::span<const NodeLoads> loads) {
  std::vector<int> left_out;
  for (const int id : by_priority(run)) {
    const Plan named =
        named_plan(run, roster, id, {.outages = plans[id].outages, .provision = plans[id].provision});
    const std::string part = packer.pack(id, plans[id], named, loads[id]);
    part.empty() ? left_out.push_back(id) : parts.add(fmt::format("plan-{}", id), part);
  }
  std::ranges::sort(left_out);
  return left_out;
}

/// They get the room that the plans leave.
void add_trials(Json& parts, std::span<const PlanTrials> trials, std::size_t room) {
  for (const auto& [id, by_node] : trials) {
    const std::string part = text_part(by_node.text());
    if (part.size() + part_overhead > room) return;
    room -= part.size() + part_overhead;
    parts.add(fmt::format("trials-{}", id), part);
  }
}

}  // namespace

ReportData report_data(const RunReader& run, const ReportOptions& options) {
  const Roster roster = run.roster();
  const Snapshot snapshot = with_absent_nodes(run.snapshot(), roster.new_nodes);
  RunSummary front = run.summary();
  const Model model(snapshot, front.settings);
  std::vector<PlanSteps> plans;
  plans.reserve(front.plans.size());
  for (const PlanSummary& plan : front.plans) plans.push_back(run.steps(plan.id));
  if (!front.steady_basis) front.steady_basis = steady_basis_of(model, plans);

  const std::vector<NodeLoads> loads = loads_after(model, plans);
  const Json summary = page_summary(front, plans, loads, model.problem(), options.folder);
  Json parts = shared_parts(front, roster, model, plans);
  const std::size_t fixed =
      report_html(ReportData{data_text(summary, parts)}).size() + part_overhead * plans.size();
  PlanPacker packer(model.problem().pod_count(), options.max_bytes - std::min(fixed, options.max_bytes));
  std::vector<int> left_out = add_plans(parts, packer, front, roster, plans, loads);
  if (!left_out.empty() && left_out.front() == 0) {
    throw InputError(
        {options.folder},
        fmt::format("its page takes {:.2f} MB before any plan, which leaves no room in {:g} MB",
                    static_cast<double>(fixed) / 1e6, static_cast<double>(options.max_bytes) / 1e6));
  }
  // "Do nothing" is seldom the plan that one asks about.
  std::vector<int> asked = by_priority(front);
  if (default_choice(front) != 0) std::ranges::rotate(asked, asked.begin() + 1);
  std::erase_if(asked, [&](int id) { return std::ranges::binary_search(left_out, id); });
  add_trials(parts, page_trials(model, plans, asked, Money(front.relative_prices)), packer.room());
  return {data_text(summary, parts), std::move(left_out)};
}

std::string report_html(const ReportData& data) {
  return page_html(assets::report_script, data.json, PageReach::nobody);
}

std::string report_html(const RunReader& run, const ReportOptions& options) {
  return report_html(report_data(run, options));
}

}  // namespace stowage
