#include "optimizer/policy.hpp"

#include <algorithm>
#include <cmath>

namespace stowage {
namespace {

constexpr std::size_t most_pool_genes = 4;

/// Far enough apart that the first of two aims always wins, and near enough for the linear program's
/// tolerances.
constexpr double overriding = 1000;

constexpr double most_margin = 0.2;

/// Pods do not pack perfectly after a loss, so that may take more room than the largest node has.
constexpr double most_spare = 2;

/// A gene x makes a step in its objective worth least_weight · (weight_range^x - 1) moves.
constexpr double least_weight = 0.2;
constexpr double weight_range = 150;

double between(double low, double high, double share) { return low + (high - low) * share; }

}  // namespace

PolicySpace::PolicySpace(const Model& model, double bound, double idle_released)
    : model_(model),
      bound_(std::min(bound, idle_released)),
      idle_released_(idle_released),
      today_(std::max(model.problem().price_today(), idle_released)) {
  const Problem& problem = model.problem();
  genes_ = {{Gene::Kind::keep}, {Gene::Kind::margin}};
  for (const Objective objective :
       {Objective::occupancy, Objective::quality, Objective::health, Objective::residual}) {
    if (model.term(objective).varies()) genes_.push_back({Gene::Kind::weight, objective});
  }
  if (problem.settings().survive == Survive::node) genes_.push_back({Gene::Kind::spare});
  std::vector<std::pair<double, int>> pools(problem.pool_count());
  for (NodeId node = 0; node < problem.existing_count(); ++node) {
    const NodeFacts& facts = problem.node(node);
    pools[facts.pool] = {pools[facts.pool].first - facts.price, facts.pool};
  }
  if (problem.has_new_nodes()) {
    for (const auto aspect : {&TypeMix::renewal, &TypeMix::size, &TypeMix::memory})
      genes_.push_back({.kind = Gene::Kind::mix, .aspect = aspect});
    // Nodes of no pool go by their type, so some numbers are only those of new nodes.
    std::erase_if(pools, [](const auto& pool) { return pool.first == 0; });
  }
  std::ranges::sort(pools);
  // Only the pools' standing against each other matters, so one of them needs no gene.
  for (std::size_t i = 0; i + 1 < pools.size() && i < most_pool_genes; ++i) {
    genes_.push_back({.kind = Gene::Kind::pool, .pool = pools[i].second});
  }
}

double PolicySpace::weight(Objective objective, double moves) const {
  const Term& term = model_.term(objective);
  return term.varies() && term.grain() > 0 ? moves / term.grain() : 0;
}

/// Moves count by number and by loss alike. Price has a slight weight, so that an empty node is always
/// released.
Aim PolicySpace::moves_at(double price) const {
  Aim aim{.move_price = 0.7 * price, .spare = 0.5};
  aim.weights[Objective::loss] = weight(Objective::loss, 0.3 * price);
  aim.weights[Objective::resource] = weight(Objective::resource, price / overriding);
  return aim;
}

void PolicySpace::hold_to(Aim& aim, double budget) const {
  aim.budget = budget;
  aim.overspend = weight(Objective::resource, overriding * scale_of(model_, aim));
}

double PolicySpace::budget_at(double keep) const {
  // The last savings cost the most moves, so policies lie thickest there. The top of the range buys back
  // empty nodes.
  if (keep <= turn()) return between(bound_, idle_released_, std::pow(keep / turn(), 1.5));
  return between(idle_released_, today_, (keep - turn()) / (1 - turn()));
}

double PolicySpace::keep_at(double budget) const {
  if (budget <= bound_) return 0;
  if (budget <= idle_released_)
    return turn() * std::pow((budget - bound_) / (idle_released_ - bound_), 1 / 1.5);
  return budget >= today_ ? 1 : between(turn(), 1, (budget - idle_released_) / (today_ - idle_released_));
}

Aim PolicySpace::aim_of(const Point& policy) const {
  Aim aim = moves_at(1);
  aim.pool_bias.resize(model_.problem().pool_count());
  for (std::size_t i = 0; i < genes_.size(); ++i) {
    const Gene& gene = genes_[i];
    const double x = policy[i];
    if (gene.kind == Gene::Kind::margin) aim.margin = most_margin * x * x;
    if (gene.kind == Gene::Kind::spare) aim.spare = most_spare * x;
    if (gene.kind == Gene::Kind::pool) aim.pool_bias[gene.pool] = weight(Objective::resource, 2 * x - 1);
    if (gene.kind == Gene::Kind::mix) aim.mix.*gene.aspect = weight(Objective::resource, 2 * x - 1);
    if (gene.kind == Gene::Kind::weight)
      aim.weights[gene.objective] = weight(gene.objective, least_weight * (std::pow(weight_range, x) - 1));
  }
  hold_to(aim, budget_at(policy.front()));
  return aim;
}

Point PolicySpace::policy_of(const Aim& aim, double budget) const {
  const auto step_in = [&](Objective each) { return aim.weights[each] * model_.term(each).grain(); };
  const double a_move = std::max(aim.move_price + step_in(Objective::loss), 1e-12);
  const auto of_bias = [&](double bias) { return (bias * model_.term(Objective::resource).grain() + 1) / 2; };
  Point policy;
  for (const Gene& gene : genes_) {
    double x = keep_at(budget);
    if (gene.kind == Gene::Kind::margin) x = std::sqrt(aim.margin / most_margin);
    if (gene.kind == Gene::Kind::spare) x = aim.spare / most_spare;
    if (gene.kind == Gene::Kind::pool) x = of_bias(aim.pool_bias.empty() ? 0 : aim.pool_bias[gene.pool]);
    if (gene.kind == Gene::Kind::mix) x = of_bias(aim.mix.*gene.aspect);
    if (gene.kind == Gene::Kind::weight)
      x = std::log1p(step_in(gene.objective) / a_move / least_weight) / std::log(weight_range);
    policy.push_back(std::clamp(x, 0.0, 1.0));
  }
  return policy;
}

Aim PolicySpace::extreme(Objective objective) const {
  if (objective == Objective::loss) return moves_at(1);
  // Price and utilization change by whole nodes, so there the search keeps the scale of moves.
  const bool by_node = objective == Objective::resource || objective == Objective::utilization;
  Aim aim = moves_at(by_node ? 1 : 1 / overriding);
  aim.weights[objective] = weight(objective, by_node ? overriding : 1);
  // There is no end to what more nodes could do for the other objectives.
  if (!by_node && model_.problem().has_new_nodes()) hold_to(aim, today_);
  return aim;
}

Aim PolicySpace::gentlest_within(double budget) const {
  Aim aim = moves_at(1);
  hold_to(aim, budget);
  return aim;
}

}  // namespace stowage
