#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "apps/reports/drain_report.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/scheduling_run.hpp"
#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "cluster/input_error.hpp"
#include "models/rules/rule_type.hpp"
#include "planner/survey.hpp"
#include "scheduler/explain/causes.hpp"

namespace stowage {
namespace {

/// In `--node a b`, the parser takes b for a snapshot. It is a node unless there is such a file.
Arguments with_listed_nodes(Arguments arguments) {
  std::vector<std::string>& snapshots = arguments.values.at("SNAPSHOT");
  bool listing = false;
  for (const std::string& word : arguments.words) {
    if (word.starts_with('-')) listing = word == "--node" || word.starts_with("--node=");
    const auto given = std::ranges::find(snapshots, word);
    std::error_code missing;
    if (!listing || given == snapshots.end() || snapshots.size() == 1 ||
        std::filesystem::exists(word, missing))
      continue;
    snapshots.erase(given);
    arguments.values.at("--node").push_back(word);
  }
  return arguments;
}

std::string advice_for_node(const Snapshot& snapshot, const std::string& given) {
  if (snapshot.nodes.empty()) return "it has no nodes";
  if (given.find(',') != std::string::npos) return "put spaces between several";
  std::vector<std::string> names;
  for (const Node& node : snapshot.nodes) {
    if (node.name.starts_with(given + ".")) return fmt::format("did you mean \"{}\"?", node.name);
    names.push_back(node.name);
  }
  const std::string advice = suggest(given, std::vector<std::string_view>(names.begin(), names.end()));
  return advice.ends_with('?') ? advice : "it has " + some_of(names, 5);
}

std::vector<std::string> nodes_to_drain(const Snapshot& snapshot, std::vector<std::string> names) {
  constexpr std::string_view kubectl_prefix = "node/";
  for (std::string& name : names) {
    if (!snapshot.find_node(name) && name.starts_with(kubectl_prefix)) name.erase(0, kubectl_prefix.size());
    if (!snapshot.find_node(name)) {
      throw InputError({.field = "--node"}, name,
                       "is not a node of the snapshot; " + advice_for_node(snapshot, name));
    }
  }
  make_sorted_set(names);
  return names;
}

std::string remedy_for_rule(const std::string& rule, bool beside_others) {
  std::string_view own = rule_type(rule).remedy;
  if (rule == "survive") own = "take the risk with --survive none";
  if (rule == "growth") own = "lower `growth` in the config";
  return fmt::format("add a node{}{}{}", beside_others ? ", or drain fewer at a time" : "",
                     own.empty() ? "" : ", or ", own);
}

/// The planner names the first cause that it meets. An operator needs them all, to lift them in one go.
std::vector<KeptNode> kept_nodes_of(const Problem& problem, const Emptied& result) {
  const Placement start(problem);
  std::vector<KeptNode> kept;
  for (const auto& [node, pod, reason, detail] : result.left) {
    std::vector<Cause> causes = causes_keeping(start, problem.snapshot().find_node(node).value());
    if (std::ranges::count(causes, reason, &Cause::reason) == 0)
      causes.push_back({reason, pod, detail, remedy_for_rule(reason, !result.emptied.empty())});
    kept.push_back({node, std::ranges::count(result.emptied, node) > 0, std::move(causes)});
  }
  return kept;
}

Exit run_drain(const Arguments& typed) {
  const Arguments arguments = with_listed_nodes(typed);
  const Inputs inputs = load_inputs(arguments);
  const Settings settings = inputs.settings();
  Drain drain{.nodes = nodes_to_drain(inputs.snapshot, arguments.all("--node"))};
  drain.result = plan_emptying(inputs.snapshot, settings, {.nodes = drain.nodes});
  const Problem problem(inputs.snapshot, settings);
  for (const std::string& warning : warnings_about(problem)) print_warning(warning);
  drain.kept = kept_nodes_of(problem, drain.result);
  if (!has_relative_prices(inputs.snapshot)) {
    drain.saving = 0;
    for (const std::string& node : drain.result.plan.release)
      *drain.saving += problem.node(inputs.snapshot.find_node(node).value()).price;
  }
  deliver_plan(arguments, drain.result.plan, drain_text(drain), drain_json(drain));
  return drain.kept.empty() ? Exit::done : Exit::negative_verdict;
}

}  // namespace

Command drain_command() {
  return {.name = "drain",
          .summary = "Plan to empty some nodes with the fewest moves, as for an upgrade",
          .options = with_input_options({{.name = "--node",
                                          .value = "NODE",
                                          .help = "A node to empty. List several, or repeat the option",
                                          .required = true,
                                          .repeats = true},
                                         plan_output_option,
                                         json_option}),
          .run = run_drain};
}

}  // namespace stowage
