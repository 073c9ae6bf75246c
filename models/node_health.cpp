#include "models/node_health.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "models/stuck_pods.hpp"

namespace stowage {
namespace {

struct Observed {
  double restarts = 0;  ///< The mean over its pods, so that a large node is not sick for being large.
  double stuck_pods = 0;
  int pods = 0;
};

std::vector<Observed> observe(const Snapshot& snapshot, const Limits& limits) {
  // One pod in a crash loop says more about the pod than about its node.
  constexpr int most_restarts_counted = 10;
  std::vector<Observed> nodes(snapshot.nodes.size());
  for (const Pod& pod : snapshot.pods) {
    const auto node = snapshot.find_node(pod.node);
    if (!node) continue;
    nodes[*node].restarts += std::min(pod.restarts, most_restarts_counted);
    nodes[*node].stuck_pods += stuck(snapshot, limits, pod) ? 1 : 0;
    ++nodes[*node].pods;
  }
  for (Observed& node : nodes) node.restarts /= std::max(node.pods, 1);
  return nodes;
}

/// A new node is taken to be typical, or where the model has no such value, to read as the one that it is
/// like.
double signal_of(const Snapshot& snapshot, const Node& node, const Observed& observed,
                 const HealthModel::Term& term) {
  const std::string& signal = term.signal;
  if (const auto own = node.signals.find(signal); own != node.signals.end()) return own->second;
  if (signal == "not_ready") return node.ready ? 0 : 1;
  if (signal == "problems") return static_cast<double>(node.problems.size());
  if (signal == "restarts") return observed.restarts;
  if (signal == "stuck_pods") return observed.stuck_pods;
  if (term.typical) return *term.typical;
  if (is_absent(node)) return snapshot.nodes[snapshot.find_node(node.like).value()].signals.at(signal);
  throw InputError({"", "node " + node.name, signal},
                   "the health model needs this signal, and the node has none; give it with --signals, or "
                   "give the model's term a `typical` value");
}

Grade grade_of(std::span<const Alert> alerts) {
  if (std::ranges::find(alerts, Severity::p0, &Alert::severity) != alerts.end()) return Grade::fatal;
  return alerts.empty() ? Grade::healthy : Grade::warning;
}

}  // namespace

std::vector<NodeHealth> assess_nodes(const Snapshot& snapshot, const Settings& settings) {
  const std::vector<Observed> observed = observe(snapshot, settings.limits);
  const HealthSettings& health = settings.health;
  // A model that was fitted to running nodes would call a dead one sound.
  const bool knows_death =
      std::ranges::count(health.model.terms, "not_ready", &HealthModel::Term::signal) > 0;
  std::vector<NodeHealth> result;
  for (const Node& node : snapshot.nodes) {
    double log_odds = health.model.intercept;
    for (const HealthModel::Term& term : health.model.terms) {
      const double signal = signal_of(snapshot, node, observed[result.size()], term);
      if (term.log1p && signal <= -1) {
        throw InputError({"", "node " + node.name, term.signal}, std::to_string(signal), "has no log1p");
      }
      log_odds += term.weight * (term.log1p ? std::log1p(signal) : signal);
    }
    const double probability = node.ready || knows_death ? 1 / (1 + std::exp(log_odds)) : 0;
    Grade grade = grade_of(node.alerts);
    if (probability < health.warning_below) grade = std::max(grade, Grade::warning);
    if (probability < health.fatal_below || !node.ready) grade = Grade::fatal;
    result.push_back({probability, grade});
  }
  return result;
}

std::vector<std::string> signal_gaps(const Snapshot& snapshot, const HealthModel& model) {
  constexpr std::size_t nodes_shown = 3;
  std::map<std::vector<std::string_view>, std::vector<std::string_view>> signals_by_nodes;
  for (const HealthModel::Term& term : model.terms) {
    if (!term.typical || std::ranges::count(HealthModel::built_in, term.signal) > 0) continue;
    std::vector<std::string_view> nodes;
    for (const Node& node : snapshot.nodes) {
      if (node.ready && !node.signals.contains(term.signal)) nodes.push_back(node.name);
    }
    if (!nodes.empty()) signals_by_nodes[nodes].push_back(term.signal);
  }
  std::vector<std::string> warnings;
  for (const auto& [nodes, signals] : signals_by_nodes) {
    const std::size_t shown = std::min(nodes.size(), nodes_shown);
    warnings.push_back(printable(
        fmt::format("--signals gives no {} for {} of {} nodes ({}{}), so their health rests on the model's "
                    "typical values "
                    "and a fault there goes unseen",
                    fmt::join(signals, ", "), nodes.size(), snapshot.nodes.size(),
                    fmt::join(std::span(nodes).first(shown), ", "), shown < nodes.size() ? ", ..." : "")));
  }
  return warnings;
}

Grade grade_cluster(const Snapshot& snapshot, const HealthSettings& settings,
                    std::span<const NodeHealth> nodes) {
  const auto count = [&](Grade grade) {
    return static_cast<double>(std::ranges::count(nodes, grade, &NodeHealth::grade));
  };
  const auto all = static_cast<double>(nodes.size());
  const double fatal = count(Grade::fatal);
  if (fatal > 0 && fatal >= settings.cluster_fatal_share * all - 1e-9) return Grade::fatal;
  return std::max(grade_of(snapshot.alerts), count(Grade::healthy) < all ? Grade::warning : Grade::healthy);
}

}  // namespace stowage
