#include "scheduler/explain.hpp"

#include <algorithm>

#include "apps/cli/command.hpp"
#include "apps/reports/explanation.hpp"
#include "apps/text/console.hpp"
#include "cluster/new_nodes.hpp"
#include "formats/run/run_folder.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

/// The other plans of the run that release a node.
std::vector<int> plans_releasing(const RunReader& reader, int node) {
  std::vector<int> ids;
  for (const PlanSummary& plan : reader.summary().plans) {
    if (std::ranges::count(reader.steps(plan.id).release, node) > 0) ids.push_back(plan.id);
  }
  return ids;
}

NodeInRun node_in_run(const RunReader& reader, const Snapshot& snapshot, std::span<const Provision> new_nodes,
                      const std::string& name, const NodeAnswer& answer) {
  NodeInRun node{name};
  const auto added = std::ranges::find(new_nodes, name, &Provision::node);
  if (added != new_nodes.end()) {
    node.added = new_node_groups(snapshot, {added, 1}).front();
  } else if (answer.verdict == NodeAnswer::Verdict::not_worth ||
             answer.verdict == NodeAnswer::Verdict::no_room) {
    node.releasing = plans_releasing(reader, snapshot.find_node(name).value());
  }
  return node;
}

Exit run_explain(const Arguments& arguments) {
  const RunReader reader(arguments.text("RUN"));
  const RunSummary& summary = reader.summary();
  const auto given = arguments.count("--id", 0, static_cast<int>(summary.plans.size()) - 1);
  const std::string strategy = default_strategy_of(summary.settings);
  const int id = given ? *given : choose_by(summary, strategy);
  const std::vector<Provision> new_nodes = reader.roster().new_nodes;
  const Snapshot snapshot = with_absent_nodes(reader.snapshot(), new_nodes);
  const Money money(summary.relative_prices);
  const PlanSteps steps = reader.steps(id);

  Explanation explanation;
  if (arguments.has("--node")) {
    const std::string& node = arguments.text("--node");
    const NodeAnswer answer = explain_node(snapshot, summary.settings, steps, node);
    explanation = explanation_of(id, node_in_run(reader, snapshot, new_nodes, node, answer), answer, money);
  } else if (arguments.has("--pod")) {
    const std::string& pod = arguments.text("--pod");
    explanation = explanation_of(id, pod, explain_pod(snapshot, summary.settings, steps, pod));
  } else {
    explanation = explanation_of(summary.plans[id], rank_blockers(snapshot, summary.settings, steps), money);
  }
  if (!given) explanation.page.section("That is the " + strategy + " plan; --id names another.");
  print_result(arguments.has("--json") ? explanation.json.text() : explanation.page.text());
  return Exit::done;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Say why a node stays or a pod moves, or what blocks the most savings",
          .options = {run_argument,
                      {"--id", "N", "The plan. The default is the one that `choose` picks"},
                      {"--node", "NODE", "Why this node is still there"},
                      {"--pod", "POD", "Why this pod moves, stays or stays Pending"},
                      json_option},
          .exclusive = {{"--node", "--pod"}},
          .run = run_explain};
}

}  // namespace stowage
