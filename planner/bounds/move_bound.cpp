#include "planner/bounds/move_bound.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace stowage {
namespace {

constexpr std::size_t most_lines = 20;
constexpr std::size_t fewest_lines = 6;
constexpr std::size_t entries_for_lines = 600'000;

/// An optimum of the relaxation.
struct Optimum {
  double price = 0;
  double moves = 0;
};

/// The pods that leave fatal nodes, and those that would have to move if no node were kept.
double all_moves(const Relaxation& relaxation) {
  const Problem& problem = relaxation.model().problem();
  double moves = relaxation.fluid().rescued;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    moves += static_cast<double>(relaxation.fluid().hosts[node].natives.size());
  return moves;
}

}  // namespace

MoveBound::MoveBound(const Relaxation& relaxation, const Effort& limit) {
  Relaxation::Terms terms = relaxation.at_prices();
  terms.eviction_cost = 1;
  const Relaxation::Program program = relaxation.program_for(terms);
  Simplex simplex(program.lines, for_simplex(limit));
  const double all = all_moves(relaxation);
  const auto solve = [&](double rate) -> std::optional<Optimum> {
    for (std::size_t node = 0; node < terms.node_costs.size(); ++node) {
      const auto staying = static_cast<double>(relaxation.fluid().hosts[node].natives.size());
      simplex.set_cost(program.first_node + static_cast<int>(node), rate * terms.node_costs[node] - staying);
    }
    if (simplex.solve() != Simplex::Result::optimal) return std::nullopt;
    lines_.push_back({rate, all + simplex.cost()});
    const std::span<const double> kept = simplex.columns().subspan(program.first_node);
    double price = 0;
    for (std::size_t node = 0; node < kept.size(); ++node) price += kept[node] * terms.node_costs[node];
    return Optimum{price, all + simplex.cost() - rate * price};
  };

  // Between two optima, the rate of their chord finds the one that lies furthest under it.
  std::multimap<double, std::pair<Optimum, Optimum>, std::greater<>> gaps;
  const auto add_gap = [&](const Optimum& cheap, const Optimum& dear) {
    if (cheap.moves - dear.moves > 1 && dear.price > cheap.price)
      gaps.emplace((cheap.moves - dear.moves) * (dear.price - cheap.price), std::pair(cheap, dear));
  };
  const auto gentlest = solve(0);
  const auto cheapest = gentlest ? solve(30 * all / std::max(gentlest->price, 1e-9)) : std::nullopt;
  if (cheapest) add_gap(*cheapest, *gentlest);
  const std::size_t lines =
      std::clamp(entries_for_lines / (program.lines.entry_count() + 1), fewest_lines, most_lines);
  while (!gaps.empty() && lines_.size() < lines) {
    const auto [cheap, dear] = gaps.extract(gaps.begin()).mapped();
    const double rate = (cheap.moves - dear.moves) / (dear.price - cheap.price);
    const auto between = solve(rate);
    if (!between) break;
    if (lines_.back().least_sum > dear.moves + rate * dear.price - 0.1) continue;
    add_gap(cheap, *between);
    add_gap(*between, dear);
  }
}

int MoveBound::at(double price) const {
  double moves = 0;
  for (const Line& line : lines_) {
    // The solver's tolerance must not round a bound up.
    moves = std::max(moves, line.least_sum * (1 - 1e-7) - line.rate * price - 1e-3);
  }
  return static_cast<int>(std::ceil(moves));
}

}  // namespace stowage
