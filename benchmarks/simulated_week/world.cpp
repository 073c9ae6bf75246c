#include "benchmarks/simulated_week/world.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "optimizer/searches.hpp"
#include "planner/state.hpp"
#include "planner/verify.hpp"

namespace stowage::week {
namespace {

constexpr int minutes_to_boot = 3;
constexpr int minutes_until_deleted = 5;

/// kube-scheduler's LeastAllocated: the requested shares of cpu and memory, with the pod.
double allocated_share(const Placement& placement, PodId pod, NodeId node) {
  const Sizes& sizes = placement.problem().sizes();
  double sum = 0;
  for (int column = 0; column < sizes.width(); ++column) {
    if (sizes.columns()[column].name != "cpu" && sizes.columns()[column].name != "memory") continue;
    const Amount asked =
        placement.requested(node)[column] + sizes.request(placement.problem().pod(pod).kind)[column];
    sum += static_cast<double>(asked) / static_cast<double>(sizes.limit(node)[column]);
  }
  return sum;
}

}  // namespace

World::World(Snapshot start) : cluster_(std::move(start)) {
  for (const Node& node : cluster_.nodes) zones_.push_back(node.zone);
  make_sorted_set(zones_);
}

Settings World::with_zones(Settings settings) const {
  settings.provision.pools = {{.zones = zones_}};
  return settings;
}

std::string World::new_name(const std::string& stem) { return fmt::format("{}-{:06}", stem, ++names_); }

void World::lose(const std::string& node) {
  cluster_.nodes[cluster_.find_node(node).value()].ready = false;
  deleted_at_[node] = minute_ + minutes_until_deleted;
}

void World::delete_node(const std::string& name) {
  std::erase_if(cluster_.nodes, [&](const Node& node) { return node.name == name; });
  std::erase_if(cluster_.pods,
                [&](const Pod& pod) { return pod.node == name && (pod.node_bound || pod.terminating()); });
  for (Pod& pod : cluster_.pods) {
    if (pod.node != name) continue;
    pod.node.clear();
    pod.ready = false;
  }
}

void World::schedule() {
  const Model model(cluster_, {});
  const Problem& problem = model.problem();
  State state(model);
  std::vector<std::pair<PodId, NodeId>> bindings;
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    if (!cluster_.pods[pod].pending()) continue;
    std::pair<double, NodeId> best(HUGE_VAL, no_node);
    for (const NodeId node : problem.eligible_nodes(problem.pod(pod).kind)) {
      if (state.admits(pod, node))
        best = std::min(best, {allocated_share(state.placement(), pod, node), node});
    }
    if (best.second == no_node) continue;
    state.put(pod, best.second);
    bindings.emplace_back(pod, best.second);
  }
  for (const auto& [pod, node] : bindings) {
    cluster_.pods[pod].node = cluster_.nodes[node].name;
    cluster_.pods[pod].ready = true;
  }
}

/// Gives the new nodes names of their own, and their DaemonSets' pods too.
void World::take_effect(Plan& plan) {
  for (Provision& provision : plan.provision) {
    const std::string planned = std::exchange(provision.node, new_name("node"));
    for (Wave& wave : plan.waves) {
      for (Move& move : wave) {
        if (move.from == planned) move.from = provision.node;
        if (move.to == planned) move.to = provision.node;
      }
    }
  }
  nodes_bought_ += static_cast<int>(plan.provision.size());
  cluster_ = after(std::move(cluster_), plan);
  for (Pod& pod : cluster_.pods) {
    if (pod.name.find('@') != std::string::npos) pod.name = new_name(pod.space + "/daemon");
  }
  std::ranges::sort(cluster_.pods, {}, &Pod::name);
}

/// It buys the cheapest nodes that it finds for them, and moves nothing.
void World::buy_for_pending_pods() {
  std::vector<std::string> pending;
  for (const Pod& pod : cluster_.pods) {
    if (pod.pending()) pending.push_back(pod.name);
  }
  if (pending.empty() || !ready_at_.empty() || (pending == hopeless_ && minute_ % 30 != 0)) return;
  Snapshot held = cluster_;
  for (Node& node : held.nodes) node.do_not_disrupt = true;
  Plan plan{.waves = {{}}, .provision = plan_for_duties(held, with_zones({})).provision};
  hopeless_ = plan.provision.empty() ? pending : std::vector<std::string>();
  for (Provision& provision : plan.provision) provision.wave = 1;
  take_effect(plan);
  for (const Provision& provision : plan.provision) {
    cluster_.nodes[cluster_.find_node(provision.node).value()].ready = false;
    ready_at_[provision.node] = minute_ + minutes_to_boot;
  }
}

void World::settle() {
  std::erase_if(deleted_at_, [&](const auto& each) {
    if (each.second <= minute_) delete_node(each.first);
    return each.second <= minute_;
  });
  std::erase_if(ready_at_, [&](const auto& each) {
    const auto node = cluster_.find_node(each.first);
    if (node && each.second <= minute_) cluster_.nodes[*node].ready = true;
    return each.second <= minute_;
  });
  std::ranges::sort(cluster_.pods, {}, &Pod::name);
  if (std::ranges::none_of(cluster_.pods, &Pod::pending)) return;
  schedule();
  buy_for_pending_pods();
}

void World::carry_out(Plan plan, double hours) {
  for (const std::string& node : plan.release)
    paid_ += hours * cluster_.nodes[cluster_.find_node(node).value()].price.value();
  take_effect(plan);
}

void World::tick() {
  for (const Node& node : cluster_.nodes) paid_ += node.price.value() / 60;
  pending_minutes_ += std::ranges::count_if(cluster_.pods, &Pod::pending);
  ++minute_;
  cluster_.time += 60;
}

bool World::is_quiet() const {
  return std::ranges::all_of(cluster_.nodes, &Node::ready) &&
         std::ranges::all_of(cluster_.pods, [&](const Pod& pod) {
           return !pod.pending() || std::ranges::binary_search(hopeless_, pod.name);
         });
}

}  // namespace stowage::week
