#include "optimizer/new_node_names.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "cluster/new_nodes.hpp"
#include "models/ids.hpp"

namespace stowage {
namespace {

void renumber(PlanSteps& plan, const std::vector<NodeId>& numbers) {
  for (auto& wave : plan.waves) {
    for (PlanSteps::Step& step : wave) step.to = numbers[step.to];
  }
  for (PlanSteps::NewNode& added : plan.provision) added.node = numbers[added.node];
  std::ranges::sort(plan.provision, {},
                    [](const PlanSteps::NewNode& added) { return std::pair(added.wave, added.node); });
  for (NodeId& node : plan.release) node = numbers[node];
  for (NodeId& node : plan.under_floor) node = numbers[node];
}

}  // namespace

void name_new_nodes(Run& run, const Snapshot& snapshot, std::span<const Provision> shortlist) {
  if (shortlist.empty()) return;
  const int existing = existing_count(snapshot);
  std::vector<NodeId> numbers(snapshot.nodes.size(), no_node);
  std::iota(numbers.begin(), numbers.begin() + existing, 0);
  Roster& roster = run.roster;
  std::set<NodeId> used;
  for (const PlanSteps& plan : run.steps) {
    for (const PlanSteps::NewNode& added : plan.provision) used.insert(added.node);
  }
  for (const NodeId old : used) {
    numbers[old] = existing + static_cast<NodeId>(roster.new_nodes.size());
    Provision& node = roster.new_nodes.emplace_back(shortlist[old - existing]);
    node.type.emplace(*find_type(snapshot, node.instance_type)).zones.clear();
  }
  for (PlanSteps& plan : run.steps) renumber(plan, numbers);
  name_in_order(roster.new_nodes, snapshot, "new");
  roster.nodes.resize(existing);
  for (const Provision& node : roster.new_nodes) roster.nodes.push_back(node.node);
  for (PlanSummary& plan : run.summary.plans) {
    const auto lost = plan.exposure ? snapshot.find_node(plan.exposure->node.lost) : std::nullopt;
    if (plan.exposure && lost) plan.exposure->node.lost = roster.nodes[numbers[*lost]];
  }
}

}  // namespace stowage
