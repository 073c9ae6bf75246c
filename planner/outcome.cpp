#include "planner/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "planner/steps/step.hpp"

namespace stowage {
namespace {

void count_duties(const Placement& end, Outcome& outcome) {
  const Problem& problem = end.problem();
  std::map<std::int32_t, int, std::greater<>> pending;
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    const PodFacts& facts = problem.pod(pod);
    const NodeId node = end.node_of(pod);
    if (facts.home == no_node && !problem.kind(facts.kind).terminating) {
      pending[problem.snapshot().pods[pod].priority] += node == no_node ? 1 : 0;
      if (node == no_node) outcome.steps.left_pending.push_back(pod);
    } else if (facts.movable && problem.node(node).grade == Grade::fatal) {
      outcome.steps.left_on_fatal_nodes.push_back(pod);
    }
  }
  outcome.summary.left_pending = static_cast<int>(outcome.steps.left_pending.size());
  outcome.summary.left_on_fatal_nodes = static_cast<int>(outcome.steps.left_on_fatal_nodes.size());
  for (const auto& [priority, left] : pending) outcome.undone.push_back(left);
  outcome.undone.push_back(outcome.summary.left_on_fatal_nodes);
}

/// The old nodes are released at the end, so the overlap lasts from the first new node's wave to the last
/// wave.
std::optional<Purchase> purchase_of(const Problem& problem, const PlanSteps& steps, double price_after) {
  if (steps.provision.empty()) return std::nullopt;
  const ProvisionSettings& settings = problem.settings().provision;
  Purchase purchase{static_cast<int>(steps.provision.size())};
  std::set<int> waves;
  for (const auto& [node, wave] : steps.provision) {
    purchase.price += problem.node(node).price;
    waves.insert(wave);
  }
  double seconds = static_cast<double>(waves.size()) * settings.node_start_seconds;
  for (const auto& wave : std::span(steps.waves).subspan(*waves.begin() - 1)) {
    std::int64_t slowest = 0;
    for (const PlanSteps::Step& step : wave)
      slowest = std::max(slowest, problem.snapshot().pods[step.pod].start_up_seconds);
    seconds += wave.empty() ? 0 : settings.wave_seconds + static_cast<double>(slowest);
  }
  purchase.price = std::round(purchase.price * 1e9) / 1e9;
  purchase.overlap_hours = steps.release.empty() ? 0 : seconds / 3600;
  if (const double saving = problem.price_today() - price_after; saving > 1e-9)
    purchase.payback_hours = purchase.overlap_cost() / saving;
  return purchase;
}

}  // namespace

double busiest_share(const Placement& placement, NodeId node) {
  const Sizes& sizes = placement.problem().sizes();
  double share = 0;
  for (int column = 0; column < sizes.width(); ++column) {
    if (sizes.columns()[column].kind == ResourceKind::other || sizes.allocatable(node)[column] == 0) continue;
    share = std::max(
        share, placement.peak_load(node, column) / static_cast<double>(sizes.allocatable(node)[column]));
  }
  return share;
}

bool under_floor(const Placement& placement, NodeId node) {
  const double floor = placement.problem().settings().limits.floor;
  return floor > 0 && busiest_share(placement, node) < floor;
}

Objectives rounded(Objectives scores) {
  for (double& value : scores.values) value = std::round(value * 1e9) / 1e9 + 0.0;
  return scores;
}

Outcome conclude(const Model& model, const Placement& end, PlanSteps done) {
  const Problem& problem = model.problem();
  Outcome outcome{{.cleanup = std::move(done.cleanup),
                   .waves = std::move(done.waves),
                   .provision = std::move(done.provision)}};
  PlanSummary& summary = outcome.summary;
  summary.objectives = model.score(end);
  summary.objectives[Objective::loss] = 0;
  summary.waves = static_cast<int>(outcome.steps.waves.size());
  for (const std::vector<Step>& wave : steps_of(outcome.steps, problem)) {
    for (const Step& step : wave) {
      if (!is_departure(step.kind)) continue;
      ++summary.moves;
      summary.objectives[Objective::loss] += step.start_first
                                                 ? problem.loss(step.pod, step.from, step.to)
                                                 : problem.loss_by_eviction(step.pod, step.from, step.to);
    }
  }
  summary.objectives = rounded(summary.objectives);
  std::vector<bool> added(problem.node_count());
  for (const PlanSteps::NewNode& each : outcome.steps.provision) added[each.node] = true;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (!end.kept(node) && (added[node] || !problem.is_new(node))) outcome.steps.release.push_back(node);
    if (end.kept(node) && under_floor(end, node)) outcome.steps.under_floor.push_back(node);
  }
  summary.purchase = purchase_of(problem, outcome.steps, summary.objectives[Objective::resource]);
  summary.nodes = static_cast<int>(end.kept_nodes().size());
  count_duties(end, outcome);
  for (const auto& own : model.own_costs()) outcome.own_cost += own->full(end);
  return outcome;
}

Outcome do_nothing(const Model& model) {
  Placement today = model.start();
  for (NodeId node = 0; node < model.problem().existing_count(); ++node) today.set_spare(node, true);
  return conclude(model, today, {});
}

Layout end_of(const Problem& problem, const PlanSteps& steps) {
  Positions end = positions_of(problem);
  steps_of(steps, end);
  Layout layout{std::move(end.node_of)};
  std::vector<bool> accounted_for = std::move(end.released);
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    if (problem.pod(pod).needs_node && layout.node_of[pod] != no_node)
      accounted_for[layout.node_of[pod]] = true;
  }
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (problem.node(node).standby || (!accounted_for[node] && !problem.node(node).pinned))
      layout.spare.push_back(node);
  }
  return layout;
}

}  // namespace stowage
