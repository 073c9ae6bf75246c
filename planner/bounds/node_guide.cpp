#include "planner/bounds/node_guide.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "planner/outcome.hpp"

namespace stowage {
namespace {

/// By node: what the mix adds to the weight of its price.
std::vector<double> biases_of(const Problem& problem, const TypeMix& mix) {
  std::vector<double> biases(problem.existing_count());
  biases.resize(problem.node_count(), mix.renewal);
  const std::span<const Node> nodes = std::span(problem.snapshot().nodes).subspan(problem.existing_count());
  const auto doublings = [](const Node& node, std::string_view resource) {
    return std::log2(static_cast<double>(std::max<Amount>(amount_of(node.allocatable, resource), 1)));
  };
  const auto add = [&](double weight, auto trait) {
    double mean = 0;
    for (const Node& node : nodes) mean += trait(node) / static_cast<double>(nodes.size());
    for (std::size_t at = 0; at < nodes.size(); ++at)
      biases[problem.existing_count() + at] += weight * std::clamp(trait(nodes[at]) - mean, -1.0, 1.0);
  };
  add(mix.size, [&](const Node& node) { return doublings(node, "cpu") / 2; });
  add(mix.memory, [&](const Node& node) { return doublings(node, "memory") - doublings(node, "cpu"); });
  return biases;
}

std::vector<double> costs_of_keeping(const Relaxation& relaxation, const Aim& aim, const Placement& from) {
  const Model& model = relaxation.model();
  const Problem& problem = model.problem();
  double healthiest = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    healthiest = std::max(healthiest, problem.node(node).health);
  const double per_health = aim.weights[Objective::health] / std::max(problem.existing_count(), 1);
  const double per_utilization = aim.weights[Objective::utilization] *
                                 model.term(Objective::utilization).grain() /
                                 std::max(model.term(Objective::resource).grain(), 1e-12);
  const double per_ghost = aim.weights[Objective::residual] * model.term(Objective::residual).grain();
  const double scale = scale_of(model, aim);
  const std::vector<double> biases = biases_of(problem, aim.mix);
  std::vector<double> costs;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const NodeFacts& facts = problem.node(node);
    const double bias = biases[node] + (aim.pool_bias.empty() ? 0 : aim.pool_bias[facts.pool]);
    double cost = (aim.weights[Objective::resource] + per_utilization + bias) * facts.price +
                  per_health * (healthiest - facts.health);
    if (from.tenants(node) > 0) {
      // A node that has been cleared for one bulky pod is not lightly traded for another like it.
      const double full = busiest_share(from, node);
      const double by_a_pod = from.arrivals(node) > 0 ? full / from.tenants(node) : 0;
      cost -= scale * (0.05 * full + 0.7 * by_a_pod * by_a_pod);
    }
    // Keeping a node saves moving its pods.
    for (const PodId pod : relaxation.fluid().hosts[node].natives) {
      cost -= aim.move_price + aim.weights[Objective::loss] * problem.pod(pod).loss +
              (problem.pod(pod).ghost == no_pod ? 0 : per_ghost);
    }
    costs.push_back(cost);
  }
  return costs;
}

Relaxation::Terms terms_of(const Relaxation& relaxation, const Aim& aim, const Placement& from,
                           NodeGuide::Nodes nodes) {
  const Model& model = relaxation.model();
  return {
      .node_costs = costs_of_keeping(relaxation, aim, from),
      .eviction_cost = aim.move_price + aim.weights[Objective::loss] * model.term(Objective::loss).grain(),
      .overspend = aim.overspend,
      .heat_cost = aim.weights[Objective::occupancy],
      .margin = aim.margin,
      // The margin gives way to a budget, but not to the cost of moves.
      .margin_cost = 20 * scale_of(model, aim),
      .spare = aim.spare,
      .exact = false,
      .counts_kinds = nodes == NodeGuide::Nodes::whole};
}

}  // namespace

NodeGuide::NodeGuide(const Relaxation& relaxation, const Aim& aim, const Placement& from, const Effort& limit,
                     Nodes nodes)
    : NodeGuide(relaxation, relaxation.program_for(terms_of(relaxation, aim, from, nodes)), limit, nodes) {}

NodeGuide::NodeGuide(const Relaxation& relaxation, const Relaxation::Program& program, const Effort& limit,
                     Nodes nodes)
    : relaxation_(relaxation),
      nodes_(nodes),
      simplex_(program.lines, for_simplex(limit)),
      budget_row_(program.budget_row),
      first_kind_row_(program.first_kind_row),
      first_node_(program.first_node),
      work_a_solve_(500 + static_cast<Work>(program.lines.entry_count() / 2)) {}

bool NodeGuide::solve() {
  work_ += work_a_solve_;
  return simplex_.solve() == Simplex::Result::optimal;
}

NodeAdvice NodeGuide::advice() const {
  NodeAdvice advice;
  const std::span<const double> shares = simplex_.columns().subspan(first_node_);
  for (const double share : shares) advice.keep.push_back(share > 0.5);
  for (const double cost : simplex_.reduced_costs().subspan(first_node_)) advice.worth.push_back(-cost);
  for (std::size_t kind = 0; kind < ranges_.size(); ++kind) {
    std::vector<NodeId> nodes = relaxation_.kinds()[kind].nodes;
    std::ranges::stable_sort(nodes, std::greater{}, [&](NodeId node) { return shares[node]; });
    const auto count = std::lround(simplex_.row(first_kind_row_ + static_cast<int>(kind)));
    for (std::ptrdiff_t rank = 0; rank < std::ssize(nodes); ++rank) advice.keep[nodes[rank]] = rank < count;
  }
  return advice;
}

/// Depth first, and the nearer whole number first.
void NodeGuide::branch() {  // NOLINT(misc-no-recursion): each level uses up a solve
  if (solves_left_-- <= 0 || !solve() || (best_ && simplex_.cost() >= least_cost_)) return;
  const int kind = relaxation_.most_fractional(simplex_, first_kind_row_);
  if (kind < 0) {
    least_cost_ = simplex_.cost();
    best_ = advice();
    return;
  }
  const auto narrow = [&](std::pair<int, int> range) {
    ranges_[kind] = range;
    simplex_.set_row(first_kind_row_ + kind, range.first, range.second);
  };
  const double count = simplex_.row(first_kind_row_ + kind);
  const auto below = static_cast<int>(count);
  const std::pair<int, int> whole = ranges_[kind];
  std::array halves = {std::pair(whole.first, below), std::pair(below + 1, whole.second)};
  if (count - below > 0.5) std::ranges::reverse(halves);
  for (const auto& half : halves) {
    narrow(half);
    branch();
  }
  narrow(whole);
}

std::optional<NodeAdvice> NodeGuide::within(double budget) {
  simplex_.set_row(budget_row_, -LinearProgram::infinity, std::min(budget, LinearProgram::infinity));
  if (nodes_ == Nodes::rounded) return solve() ? std::optional(advice()) : std::nullopt;
  ranges_.clear();
  for (const Relaxation::Kind& kind : relaxation_.kinds()) ranges_.emplace_back(0, kind.nodes.size());
  solves_left_ = 60;
  branch();
  return std::exchange(best_, std::nullopt);
}

}  // namespace stowage
