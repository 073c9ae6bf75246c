#include "planner/inspect.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "models/rules/capacity.hpp"
#include "models/rules/eligibility.hpp"
#include "models/stuck_pods.hpp"
#include "planner/exposure.hpp"
#include "planner/outcome.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

std::vector<Inspection::Total> totals_of(const Placement& today) {
  const Problem& problem = today.problem();
  const Sizes& sizes = problem.sizes();
  std::vector<Inspection::Total> totals;
  for (int column = 0; column < sizes.width(); ++column) {
    Inspection::Total total{sizes.columns()[column].name};
    std::vector<double> load(sizes.periods());
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      const Amount supply = sizes.allocatable(node)[column];
      if (supply == Sizes::unlimited || problem.snapshot().nodes[node].is_virtual) continue;
      total.allocatable += static_cast<double>(supply);
      total.requested += static_cast<double>(today.requested(node)[column]);
      for (int period = 0; period < sizes.periods(); ++period)
        load[period] += today.load_at(node, column, period);
    }
    total.peak_load = std::ranges::max(load);
    totals.push_back(std::move(total));
  }
  return totals;
}

/// Lifts each running pod in turn, and asks whether it could come back. An overfull node is listed once.
std::vector<Inspection::Breach> breaches_of(const Model& model) {
  const Problem& problem = model.problem();
  const Snapshot& snapshot = problem.snapshot();
  State state(model);
  std::vector<Inspection::Breach> breaches;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (overload(state.placement(), node) > 0 && !snapshot.nodes[node].is_virtual) {
      breaches.push_back(
          {"capacity", "", snapshot.nodes[node].name, explain_overload(state.placement(), node)});
    }
  }
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    const PodFacts& facts = problem.pod(pod);
    if (facts.home == no_node || !facts.needs_node) continue;
    const auto note = [&](std::string_view rule, const std::string& reason) {
      breaches.push_back(
          {std::string(rule), snapshot.pods[pod].name, snapshot.nodes[facts.home].name, reason});
    };
    if (!problem.eligible(facts.kind).contains(facts.home)) {
      if (const auto refusal = misplacement(problem, facts.kind, facts.home))
        note(refusal->rule, refusal->reason);
    }
    state.lift(pod);
    // Its own ghost would stand in its way.
    if (facts.ghost != no_pod) state.lift(facts.ghost);
    for (const auto& rule : state.rules()) {
      if (rule->concerns(facts.kind) && !rule->admits(state.placement(), pod, facts.home)) {
        note(rule->name(), rule->explain(state.placement(), pod, facts.home));
      }
    }
    state.revert(0);
  }
  return breaches;
}

void count_pods(const Problem& problem, Inspection& result) {
  const Snapshot& snapshot = problem.snapshot();
  for (PodId id = 0; id < problem.pod_count(); ++id) {
    const Pod& pod = snapshot.pods[id];
    result.pending += pod.pending() ? 1 : 0;
    result.terminating += pod.terminating() ? 1 : 0;
    result.movable += problem.pod(id).movable && !pod.pending() ? 1 : 0;
    if (auto trouble = stuck(snapshot, problem.settings().limits, pod))
      result.stuck.push_back({id, std::move(*trouble)});
    if (problem.pod(id).movable) continue;
    for (const Hold hold : problem.holds().on(pod, problem.kind_of(id))) {
      ++result.holds[hold];
      if (hold != Hold::unsupported) continue;
      for (const std::string& feature : problem.holds().unsupported(pod))
        result.unsupported[feature].push_back(pod.name);
    }
  }
}

}  // namespace

Inspection inspect(const Snapshot& snapshot, const Settings& settings) {
  const Model model(snapshot, settings);
  const Problem& problem = model.problem();
  Outcome today = do_nothing(model);
  std::vector<Inspection::Breach> breaches;
  side_by_side(
      {[&] { add_exposure(model, today.steps, today.summary); }, [&] { breaches = breaches_of(model); }});
  Inspection result{.nodes = problem.node_count(),
                    .pods = problem.pod_count(),
                    .workloads = static_cast<int>(problem.workloads().size()),
                    .totals = totals_of(model.start()),
                    .objectives = today.summary.objectives,
                    .constant = constant_objectives(model),
                    .relative_prices = has_relative_prices(snapshot),
                    .grade = problem.cluster_grade(),
                    .breaches = std::move(breaches),
                    .blockers = blockers_of(problem),
                    .warnings = warnings_about(problem),
                    .exposure = today.summary.exposure.value(),
                    .excused = excused_in(model)};
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const NodeFacts& facts = problem.node(node);
    if (facts.grade != Grade::healthy)
      result.sick_nodes.push_back({snapshot.nodes[node].name, {facts.health, facts.grade}});
  }
  count_pods(problem, result);
  return result;
}

}  // namespace stowage
