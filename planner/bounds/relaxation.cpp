#include "planner/bounds/relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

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
  const int whole = program.add_row(commodity.demand.empty() ? 1 : 1 + margin, infinity);
  for (const int group : commodity.groups) {
    program.add_column(0, 1 + margin, 0);
    program.set(whole, 1);
    for (std::size_t i = 0; i < commodity.demand.size(); ++i) {
      program.set(rows[group][i].room, commodity.demand[i]);
      if (rows[group][i].heat >= 0) program.set(rows[group][i].heat, commodity.demand[i]);
    }
  }
  if (margin == 0 || commodity.demand.empty()) return;
  program.add_column(0, margin, price_of_margin * std::ranges::max(commodity.demand));
  program.set(whole, 1);
}

/// A guide need only offer the slots that are cheapest to make: a few for each pod.
double evictions_for_a_guide(const BulkyPods& bulky) {
  std::vector<double> evictions;
  for (const BulkyPods::Slots& slots : bulky.slots) {
    if (slots.more > 0) evictions.push_back(slots.evictions);
  }
  std::ranges::sort(evictions);
  return 3 * bulky.count < std::ssize(evictions) ? evictions[3 * bulky.count] : infinity;
}

/// Adds the row that gives each bulky pod a slot, and for each node that could make more, a column for those
/// and a row that allows them only while it is kept. Returns the first row, and the others by node:
/// the first where more slots are free, and -1 where they are not offered.
std::pair<int, std::vector<int>> add_slot_rows(LinearProgram& program, const BulkyPods& bulky,
                                               const Relaxation::Terms& terms) {
  const double eviction_cost = terms.eviction_cost;
  const double most_evictions = terms.exact ? infinity : evictions_for_a_guide(bulky);
  const int all = program.add_row(bulky.count, infinity);
  std::vector<int> by_node(bulky.slots.size(), all);
  for (std::size_t node = 0; node < by_node.size() && eviction_cost > 0; ++node) {
    const BulkyPods::Slots& slots = bulky.slots[node];
    if (slots.more == 0) continue;
    if (slots.evictions > most_evictions) {
      by_node[node] = -1;
      continue;
    }
    by_node[node] = program.add_row(0, infinity);
    program.add_column(0, slots.more, eviction_cost * slots.evictions);
    program.set(all, 1);
    program.set(by_node[node], -1);
  }
  return {all, std::move(by_node)};
}

/// Gives the last column, a node's, its entries in the rows of `add_slot_rows`.
void offer_slots(LinearProgram& program, const BulkyPods::Slots& slots, int row_of_all, int own_row) {
  const bool at_a_cost = own_row != row_of_all;
  program.set(row_of_all, slots.free + (at_a_cost ? 0 : slots.more));
  if (at_a_cost && own_row >= 0) program.set(own_row, slots.more);
}

/// A guide may pass a ceiling, at a cost that nothing else comes near, so that it always has some advice.
std::vector<int> add_ceiling_rows(LinearProgram& program, std::span<const SupplyCeiling> ceilings,
                                  const Relaxation::Terms& terms) {
  double dearest = 0;
  for (const double cost : terms.node_costs) dearest = std::max(dearest, std::abs(cost));
  std::vector<int> rows;
  for (const SupplyCeiling& ceiling : ceilings) {
    rows.push_back(program.add_row(-infinity, terms.exact && !ceiling.binds_bound ? infinity : ceiling.most));
    if (terms.exact) continue;
    program.add_column(0, infinity, 1e3 * (dearest + terms.overspend));
    program.set(rows.back(), -1);
  }
  return rows;
}

/// Rows are scaled to 1. Slack is never asked beyond what all the nodes supply.
double least_share(const SupplyFloor& floor, double spare) {
  if (floor.required <= 0) return 0;
  const double all = std::accumulate(floor.supply.begin(), floor.supply.end(), 0.0);
  return (1 - 1e-9) * std::max(1.0, std::min(floor.required + spare * floor.slack, all) / floor.required);
}

std::vector<int> add_floor_rows(LinearProgram& program, std::span<const SupplyFloor> floors,
                                const Relaxation::Terms& terms) {
  std::vector<int> rows;
  rows.reserve(floors.size());
  for (const SupplyFloor& floor : floors)
    rows.push_back(program.add_row(
        terms.exact && !floor.binds_all_plans ? 0 : least_share(floor, terms.spare), infinity));
  return rows;
}

}  // namespace

Relaxation::Relaxation(const Model& model, const Placement& placement, const Effort& limit, int copies)
    : model_(model),
      fluid_(fluid_of(model.start(), placement, copies)),
      bulky_(bulky_pods_of(model.problem(), fluid_)),
      floors_(model.supply_floors()) {
  std::map<std::tuple<int, double, std::vector<bool>>, int> numbers;
  for (NodeId node = 0; node < model.problem().node_count(); ++node) {
    const double price = model.problem().node(node).price;
    std::vector<bool> supplies;
    supplies.reserve(floors_.size());
    for (const SupplyFloor& floor : floors_) supplies.push_back(floor.supply[node] > 0);
    for (const SupplyCeiling& ceiling : model.ceilings()) supplies.push_back(ceiling.use[node] > 0);
    const auto [entry, fresh] =
        numbers.try_emplace({fluid_.hosts[node].group, price, supplies}, static_cast<int>(kinds_.size()));
    if (fresh) kinds_.push_back({price});
    kinds_[entry->second].nodes.push_back(node);
    kinds_[entry->second].most += fluid_.hosts[node].copies;
    kind_of_.push_back(entry->second);
  }
  Simplex simplex(program_for(at_prices()).lines, limit);
  price_bound_ = simplex.solve() == Simplex::Result::optimal ? simplex.cost() : simple_bound();
}

int Relaxation::most_fractional(const Simplex& simplex, int first_kind_row) const {
  int worst = -1;
  double most = 0;
  for (int kind = 0; kind < std::ssize(kinds_); ++kind) {
    const double count = simplex.row(first_kind_row + kind);
    const double part = std::abs(count - std::round(count));
    if (part < 1e-6 || std::sqrt(part) * kinds_[kind].price <= most) continue;
    most = std::sqrt(part) * kinds_[kind].price;
    worst = kind;
  }
  return worst;
}

Relaxation::Terms Relaxation::at_prices() const {
  Terms terms;
  for (NodeId node = 0; node < model_.problem().node_count(); ++node)
    terms.node_costs.push_back(model_.problem().node(node).price);
  return terms;
}

Relaxation::Program Relaxation::program_for(const Terms& terms) const {
  const Problem& problem = model_.problem();
  Program built;
  LinearProgram& program = built.lines;
  const auto rows = add_group_rows(program, fluid_, terms.heat_cost);
  for (const auto& commodity : terms.exact ? fluid_.safe : fluid_.blended)
    add_flows(program, commodity, rows, terms.margin, terms.margin_cost);
  built.budget_row = program.add_row(-infinity, infinity);
  program.add_column(0, infinity, terms.overspend);
  program.set(built.budget_row, -1);
  const std::vector<int> floor_rows = add_floor_rows(program, floors_, terms);
  const std::vector<int> ceiling_rows = add_ceiling_rows(program, model_.ceilings(), terms);
  std::vector<std::vector<int>> cover_rows(fluid_.groups);
  for (const Fluid::Cover& cover : fluid_.covers) {
    const int row = program.add_row(cover.nodes, infinity);
    for (const int group : cover.groups) cover_rows[group].push_back(row);
  }
  const auto [slots_row, more_slots_rows] = add_slot_rows(program, bulky_, terms);
  built.first_kind_row = program.add_row(0, infinity);
  for (std::size_t kind = 1; terms.counts_kinds && kind < kinds_.size(); ++kind) program.add_row(0, infinity);

  built.first_node = program.column_count();
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const Fluid::Host& host = fluid_.hosts[node];
    const bool stays = host.forced || (!terms.exact && problem.node(node).standby);
    program.add_column(stays ? 1 : 0, host.copies, terms.node_costs[node]);
    program.set(built.budget_row, problem.node(node).price);
    for (const int row : cover_rows[host.group]) program.set(row, 1);
    for (std::size_t i = 0; i < host.room.size(); ++i) {
      program.set(rows[host.group][i].room, -host.room[i]);
      if (rows[host.group][i].heat >= 0) program.set(rows[host.group][i].heat, -host.cool_room[i]);
    }
    for (std::size_t i = 0; i < floors_.size(); ++i) {
      program.set(floor_rows[i], floors_[i].supply[node] / std::max(floors_[i].required, 1.0));
    }
    for (std::size_t i = 0; i < ceiling_rows.size(); ++i)
      program.set(ceiling_rows[i], model_.ceilings()[i].use[node]);
    if (terms.counts_kinds) program.set(built.first_kind_row + kind_of_[node], 1);
    if (!bulky_.slots.empty()) offer_slots(program, bulky_.slots[node], slots_row, more_slots_rows[node]);
  }
  return built;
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
        offers.emplace_back(host.forced ? 0 : problem.node(node).price / host.room[i],
                            host.copies * host.room[i]);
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

}  // namespace stowage
