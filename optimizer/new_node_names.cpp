#include "optimizer/new_node_names.hpp"

#include <algorithm>
#include <numeric>

#include "cluster/new_nodes.hpp"
#include "models/ids.hpp"
#include "planner/market/offers.hpp"

namespace stowage {
namespace {

void renumber(PlanSteps& plan, const std::vector<NodeId>& numbers) {
  for (auto& wave : plan.waves) {
    for (PlanSteps::Step& step : wave) step.to = numbers[step.to];
  }
  for (PlanSteps::NewNode& added : plan.provision) added.node = numbers[added.node];
  std::ranges::sort(plan.provision, {},
                    [](const PlanSteps::NewNode& added) { return std::pair(added.wave, added.node); });
  for (std::vector<NodeId>* nodes : {&plan.release, &plan.under_floor}) {
    for (NodeId& node : *nodes) node = numbers[node];
    std::ranges::sort(*nodes);
  }
}

}  // namespace

void name_new_nodes(Run& run, const Snapshot& snapshot, std::span<const Provision> shortlist) {
  if (shortlist.empty()) return;
  const int existing = existing_count(snapshot);
  std::vector<NodeId> numbers(snapshot.nodes.size(), no_node);
  std::iota(numbers.begin(), numbers.begin() + existing, 0);
  Roster& roster = run.roster;
  for (PlanSteps& plan : run.steps) {
    for (const PlanSteps::NewNode& added : plan.provision) {
      if (numbers[added.node] != no_node) continue;
      numbers[added.node] = existing + static_cast<NodeId>(roster.new_nodes.size());
      Provision& node = roster.new_nodes.emplace_back(shortlist[added.node - existing]);
      node.type = *find_type(snapshot, node.instance_type);
      node.type->zones.clear();
    }
    renumber(plan, numbers);
  }
  name_in_order(roster.new_nodes, snapshot, "new");
  roster.nodes.resize(existing);
  for (const Provision& node : roster.new_nodes) roster.nodes.push_back(node.node);
  for (PlanSummary& plan : run.summary.plans) {
    const auto lost = plan.exposure ? snapshot.find_node(plan.exposure->node.lost) : std::nullopt;
    if (plan.exposure && lost) plan.exposure->node.lost = roster.nodes[numbers[*lost]];
  }
}

}  // namespace stowage
