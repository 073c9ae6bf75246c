#include "planner/bounds/relaxation.hpp"

#include <algorithm>

namespace stowage {
namespace {

constexpr double infinity = LinearProgram::infinity;

/// The rows of one group of nodes in one dimension. The second is -1 where heat has no price.
struct Rows {
  int room = 0;
  int heat = -1;
};

/// Adds the rows of every group, and a column for the load above the knee wherever that has a price.
std::vector<std::vector<Rows>> add_group_rows(LinearProgram& program, const Fluid& fluid, double heat_price) {
  std::vector<std::vector<Rows>> rows(fluid.groups);
  std::vector<const Fluid::Host*> example(fluid.groups);
  for (const Fluid::Host& host : fluid.hosts) example[host.group] = &host;
  for (int group = 0; group < fluid.groups; ++group) {
    for (std::size_t i = 0; i < fluid.dimensions.size(); ++i) {
      Rows& added = rows[group].emplace_back(program.add_row(-infinity, 0));
      const double capacity = example[group]->capacity[i];
      if (heat_price * fluid.dimensions[i].heat == 0 || capacity == 0) continue;
      added.heat = program.add_row(-infinity, 0);
      program.add_column(0, infinity, heat_price * fluid.dimensions[i].heat / capacity);
      program.set(added.heat, -1);
    }
  }
  return rows;
}

void add_flows(LinearProgram& program, const Fluid::Commodity& commodity,
               const std::vector<std::vector<Rows>>& rows, double margin, double price_of_margin) {
  const int whole = program.add_row(1 + margin, infinity);
  for (const int group : commodity.groups) {
    program.add_column(0, 1 + margin, 0);
    program.set(whole, 1);
    for (std::size_t i = 0; i < commodity.demand.size(); ++i) {
      program.set(rows[group][i].room, commodity.demand[i]);
      if (rows[group][i].heat >= 0) program.set(rows[group][i].heat, commodity.demand[i]);
    }
  }
  if (margin == 0) return;
  program.add_column(0, margin, price_of_margin * commodity.pods);
  program.set(whole, 1);
}

}  // namespace

Relaxation::Relaxation(const Model& model, const Placement& placement, int most_iterations)
    : model_(model), fluid_(fluid_of(placement)), most_iterations_(most_iterations) {
  const Problem& problem = model.problem();
  floors_ = model.supply_floors();
  const Aim none;
  Request request{&fluid_.safe, {}, &none};
  for (NodeId node = 0; node < problem.node_count(); ++node)
    request.node_costs.push_back(problem.node(node).price);
  if (const auto solution = program_for(request).solve(most_iterations_)) {
    const auto shares = std::span(*solution).last(problem.node_count());
    for (NodeId node = 0; node < problem.node_count(); ++node)
      price_bound_ += shares[node] * problem.node(node).price;
  } else {
    price_bound_ = simple_bound();
  }
}

/// The columns of the nodes come last.
LinearProgram Relaxation::program_for(const Request& request) const {
  const Problem& problem = model_.problem();
  const Aim& aim = *request.aim;
  LinearProgram program;
  const auto rows = add_group_rows(program, fluid_, aim.weights[Objective::occupancy]);
  // The margin gives way to a budget, but not to the cost of moves.
  const double price_of_margin = 20 * scale_of(model_, aim);
  for (const auto& commodity : *request.commodities)
    add_flows(program, commodity, rows, aim.margin, price_of_margin);
  const int budget =
      program.add_row(-infinity, aim.overspend > 0 ? std::min(aim.budget, infinity) : infinity);
  program.add_column(0, infinity, aim.overspend);
  program.set(budget, -1);
  std::vector<int> floor_rows;
  floor_rows.reserve(floors_.size());
  for (const SupplyFloor& need : floors_)
    floor_rows.push_back(program.add_row(need.required > 0 ? 1 - 1e-9 : 0, infinity));
  std::vector<std::vector<int>> cover_rows(fluid_.groups);
  for (const Fluid::Cover& cover : fluid_.covers) {
    const int row = program.add_row(cover.nodes, infinity);
    for (const int group : cover.groups) cover_rows[group].push_back(row);
  }

  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const Fluid::Host& host = fluid_.hosts[node];
    program.add_column(host.forced ? 1 : 0, 1, request.node_costs[node]);
    program.set(budget, problem.node(node).price);
    for (const int row : cover_rows[host.group]) program.set(row, 1);
    for (std::size_t i = 0; i < host.room.size(); ++i) {
      program.set(rows[host.group][i].room, -host.room[i]);
      if (rows[host.group][i].heat >= 0) program.set(rows[host.group][i].heat, -host.cool_room[i]);
    }
    for (std::size_t i = 0; i < floors_.size(); ++i) {
      program.set(floor_rows[i], floors_[i].supply[node] / std::max(floors_[i].required, 1.0));
    }
  }
  return program;
}

/// The forced nodes, and then the cheapest room for the one dimension that costs most.
double Relaxation::simple_bound() const {
  const Problem& problem = model_.problem();
  double forced = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    forced += fluid_.hosts[node].forced ? problem.node(node).price : 0;
  double bound = forced;
  for (std::size_t i = 0; i < fluid_.dimensions.size(); ++i) {
    double demand = 0;
    for (const Fluid::Commodity& commodity : fluid_.safe) demand += commodity.demand[i];
    std::vector<std::pair<double, double>> offers;
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      const Fluid::Host& host = fluid_.hosts[node];
      if (host.room[i] > 0)
        offers.emplace_back(host.forced ? 0 : problem.node(node).price / host.room[i], host.room[i]);
    }
    std::ranges::sort(offers);
    double price = forced;
    for (const auto& [unit_price, room] : offers) {
      price += unit_price * std::clamp(demand, 0.0, room);
      demand -= room;
    }
    bound = std::max(bound, price);
  }
  return bound;
}

std::optional<std::vector<bool>> Relaxation::nodes_to_keep(const Aim& aim) const {
  const Problem& problem = model_.problem();
  Request request{&fluid_.blended, {}, &aim};
  double healthiest = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    healthiest = std::max(healthiest, problem.node(node).health);
  const double pods_a_node = static_cast<double>(problem.pod_count()) / std::max(problem.node_count(), 1);
  const double per_health = aim.weights[Objective::health] * pods_a_node / std::max(problem.pod_count(), 1);
  const double per_utilization = aim.weights[Objective::utilization] *
                                 model_.term(Objective::utilization).grain() /
                                 std::max(model_.term(Objective::resource).grain(), 1e-12);
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const NodeFacts& facts = problem.node(node);
    const double bias = aim.pool_bias.empty() ? 0 : aim.pool_bias[facts.pool];
    request.node_costs.push_back((aim.weights[Objective::resource] + per_utilization + bias) * facts.price +
                                 per_health * (healthiest - facts.health));
  }
  // Keeping a node saves moving its pods.
  const double per_ghost = aim.weights[Objective::residual] * model_.term(Objective::residual).grain();
  for (const PodId pod : problem.movable()) {
    const PodFacts& facts = problem.pod(pod);
    if (facts.home == no_node || problem.node(facts.home).grade == Grade::fatal) continue;
    request.node_costs[facts.home] -=
        aim.move_price + aim.weights[Objective::loss] * facts.loss + (facts.ghost == no_pod ? 0 : per_ghost);
  }
  const auto solution = program_for(request).solve(most_iterations_);
  if (!solution) return std::nullopt;
  std::vector<bool> keep;
  for (const double share : std::span(*solution).last(problem.node_count())) keep.push_back(share > 0.5);
  return keep;
}

}  // namespace stowage
