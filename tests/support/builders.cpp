#include "tests/support/builders.hpp"

#include <algorithm>
#include <cmath>

namespace stowage::testing {
namespace {

Resources resources(double cores, double gib, Amount pods) {
  return {
      {"cpu", std::llround(cores * 1000)}, {"memory", std::llround(gib * gibibyte)}, {"pods", pods * 1000}};
}

}  // namespace

Node& Sketch::add_node(const std::string& name, double cores, double gib, const std::string& zone) {
  Node& added = nodes_[name] = {
      .name = name, .zone = zone, .labels = {{host_key, name}}, .allocatable = resources(cores, gib, 110)};
  if (!zone.empty()) added.labels[zone_key] = zone;
  return added;
}

Pod& Sketch::add_pod(const std::string& name, const std::string& node, double cores, double gib) {
  const std::string app = name.substr(0, name.rfind('-'));
  return pods_[name] = {.name = name,
                        .space = "shop",
                        .uid = "uid-" + name,
                        .node = node,
                        .workload = app,
                        .controller = Controller::replica_set,
                        .labels = {{"app", app}},
                        .requests = resources(cores, gib, 1),
                        .ready = !node.empty()};
}

void Sketch::add_replicas(const std::string& name, const std::vector<std::string>& nodes,
                          const Constraints& constraints, double cores, double gib) {
  int number = 0;
  for (const std::string& node : nodes) {
    add_pod(name + "-" + std::to_string(++number), node, cores, gib).constraints = constraints;
  }
}

void Sketch::add_deployment(const std::string& name, const std::vector<std::string>& nodes,
                            const Constraints& constraints, double cores, double gib) {
  add_replicas(name, nodes, constraints, cores, gib);
  for (std::size_t replica = 1; replica <= nodes.size(); ++replica)
    pod(name + "-" + std::to_string(replica)).may_start_first = true;
}

void Sketch::add_budget(const std::string& name, const std::string& app, int allowed) {
  rest.budgets.push_back({name, "shop", app_is(app), allowed});
}

InstanceType& Sketch::add_type(const std::string& name, double cores, double gib, double price) {
  const Resources room = resources(cores, gib, 110);
  return types_[name] = {.name = name, .price = price, .capacity = room, .allocatable = room};
}

Volume& Sketch::add_volume(const std::string& pod) {
  const std::string claim = "data-" + pod;
  pods_.at(pod).claims.push_back(claim);
  return rest.volumes[claim] = {.name = "pv-" + pod, .single_node = true};
}

Snapshot Sketch::snapshot() const {
  Snapshot result = rest;
  for (const auto& [name, node] : nodes_) result.nodes.push_back(node);
  for (const auto& [name, pod] : pods_) result.pods.push_back(pod);
  for (const auto& [name, type] : types_) result.catalog.push_back(type);
  std::ranges::sort(result.budgets, {}, &Budget::name);
  return result;
}

Selector app_is(const std::string& app) { return Selector::equal_to({{"app", app}}); }

PodTerm pods_of(const std::string& app, const std::string& topology_key) {
  return {app_is(app), topology_key};
}

NodeAffinity nodes_with(const std::string& key, const std::vector<std::string>& values) {
  NodeTerm term;
  term.labels.requirements.push_back({key, Requirement::Operator::in, values});
  return {{term}};
}

Pod& terminate(Pod& pod, Timestamp seconds_ago) {
  pod.deleted = sketch_time - seconds_ago;
  pod.grace_seconds = 30;
  return pod;
}

std::vector<Amount> cores(const std::vector<double>& curve) {
  std::vector<Amount> amounts(curve.size());
  std::ranges::transform(curve, amounts.begin(), [](double each) { return std::llround(each * 1000); });
  return amounts;
}

std::vector<std::string> moves_of(const Plan& plan) {
  std::vector<std::string> moves;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave)
      moves.push_back(move.pod + " " + move.from + ">" + move.to + (move.start_first ? " first" : ""));
  }
  return moves;
}

Plan plan_of(const std::vector<std::vector<std::string>>& waves, const std::vector<std::string>& release,
             const std::vector<std::string>& cleanup) {
  Plan plan{.cleanup = cleanup, .release = release};
  for (const auto& moves : waves) {
    Wave& wave = plan.waves.emplace_back();
    for (const std::string& move : moves) {
      const std::size_t space = move.find(' ');
      const std::size_t arrow = move.find('>');
      const std::size_t end = move.find(' ', arrow);
      wave.push_back({.pod = move.substr(0, space),
                      .from = move.substr(space + 1, arrow - space - 1),
                      .to = move.substr(0, end).substr(arrow + 1),
                      .start_first = end != std::string::npos});
    }
  }
  return plan;
}

}  // namespace stowage::testing
