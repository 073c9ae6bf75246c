// The oracle's holds, and its replay of a plan.

#include "tests/support/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stowage::testing {

Oracle::Oracle(const Snapshot& snapshot, const Settings& settings)
    : snapshot_(snapshot), settings_(settings) {
  for (const Pod& pod : snapshot.pods) {
    pods_[pod.name] = pod;
    for (const auto& [resource, amount] : pod.requests) resources_.insert(resource);
  }
  for (const Node& host : snapshot.nodes) {
    std::map<std::string, double> signals = {{"not_ready", !host.ready}, {"problems", host.problems.size()}};
    const Pods pods = pods_on(host.name);
    for (const Pod* pod : pods) {
      signals["restarts"] += std::min(pod->restarts, 10) / static_cast<double>(pods.size());
      signals["stuck_pods"] += is_stuck(*pod) ? 1 : 0;
      if (!has_company(*pod, host, false)) alone_at_start_.insert(pod->name);
    }
    double log_odds = settings.health.model.intercept;
    for (const auto& term : settings.health.model.terms) {
      log_odds += term.weight * (term.log1p ? std::log(1 + signals[term.signal]) : signals[term.signal]);
    }
    const bool sick = 1 - 1 / (1 + std::exp(-log_odds)) < settings.health.fatal_below;
    if (!host.ready || sick || std::ranges::count(host.alerts, Severity::p0, &Alert::severity) > 0) {
      fatal_.insert(host.name);
    }
  }
}

const Node& Oracle::node(const std::string& name) const {
  return added_.contains(name) ? added_.at(name) : snapshot_.nodes[snapshot_.find_node(name).value()];
}

std::vector<Node> Oracle::nodes() const {
  std::vector<Node> all = snapshot_.nodes;
  for (const auto& [name, host] : added_) all.push_back(host);
  return all;
}

/// It knows only types that no node has, and no label that follows from a type.
void Oracle::add(const Provision& provision) {
  const Node& like = node(provision.like);
  const InstanceType& type =
      *std::ranges::find(snapshot_.catalog, provision.instance_type, &InstanceType::name);
  Node& host = added_[provision.node] = {
      .name = provision.node,
      .zone = provision.zone,
      .pool = like.pool,
      .labels = like.labels,
      .taints = like.taints,
      .allocatable = type.allocatable,
      .price = type.price,
      .volume_limits = like.volume_limits,
      .missing_drivers = like.missing_drivers,
      .architecture = type.architecture.empty() ? like.architecture : type.architecture,
      .like = like.name};
  for (auto& [driver, most] : host.volume_limits) {
    const Amount cores = std::min(amount_of(host.allocatable, "cpu"), amount_of(like.allocatable, "cpu"));
    most = std::max(1, static_cast<int>(most * cores / amount_of(like.allocatable, "cpu")));
  }
  host.labels["kubernetes.io/hostname"] = host.name;
  if (!host.zone.empty()) host.labels["topology.kubernetes.io/zone"] = host.zone;
  for (const Pod& pod : snapshot_.pods) {
    if (pod.node != like.name || !pod.node_bound || pod.terminating()) continue;
    Pod& daemon = pods_[pod.name + "@" + host.name] = pod;
    daemon.node = host.name;
    alone_at_start_.insert(pod.name + "@" + host.name);
  }
}

const Pod& Oracle::original(const std::string& name) const {
  return snapshot_.pods[snapshot_.find_pod(name).value()];
}

Oracle::Pods Oracle::pods_on(const std::string& node) const {
  Pods found;
  for (const auto& [name, pod] : pods_) {
    if (pod.node == node) found.push_back(&pod);
  }
  return found;
}

bool Oracle::is_stuck(const Pod& pod) const {
  if (!pod.terminating()) return false;
  const auto late = static_cast<double>(snapshot_.time - *pod.deleted - pod.grace_seconds);
  return (!pod.node.empty() && !node(pod.node).ready) || !pod.finalizers.empty() ||
         late > settings_.limits.stuck_after_seconds;
}

bool Oracle::sticks(const Pod& pod) const {
  return !pod.node.empty() && !pod.terminating() && (!pod.finalizers.empty() || fatal(pod.node));
}

std::vector<const Budget*> Oracle::budgets_of(const Pod& pod) const {
  std::vector<const Budget*> found;
  for (const Budget& budget : snapshot_.budgets) {
    if (budget.space == pod.space && budget.selector && budget.selector->matches(pod.labels)) {
      found.push_back(&budget);
    }
  }
  return found;
}

int Oracle::running_replicas(const Pod& pod, bool only_ready) const {
  return static_cast<int>(std::ranges::count_if(snapshot_.pods, [&](const Pod& other) {
    return other.workload == pod.workload && !other.node.empty() && !other.terminating() &&
           ((other.ready && node(other.node).ready) || !only_ready);
  }));
}

bool Oracle::is_supported(const Pod& pod) const {
  for (const std::string& claim : pod.claims) {
    if (!snapshot_.volumes.contains(claim)) return false;
    const auto shares = [&](const Pod& other) {
      return other.name != pod.name && std::ranges::count(other.claims, claim) > 0;
    };
    if (snapshot_.volumes.at(claim).single_node && std::ranges::any_of(snapshot_.pods, shares)) return false;
  }
  const auto unknown = [&](const PodTerm& term) { return needs_unknown_labels(term); };
  return pod.unsupported.empty() && std::ranges::none_of(pod.constraints.affinity, unknown) &&
         std::ranges::none_of(pod.constraints.anti_affinity, unknown);
}

bool Oracle::is_degraded(const Pod& pod) const {
  bool others_down = false;
  bool others_going = pod.short_of_members;
  for (const Pod& other : snapshot_.pods) {
    if (other.workload != pod.workload) continue;
    others_going |= other.terminating();
    const bool down = other.node.empty() ? snapshot_.source == Snapshot::Source::kubernetes
                                         : !other.ready || !node(other.node).ready;
    others_down |= down && !other.terminating();
  }
  const bool unguarded_quorum = pod.controller == Controller::stateful_set && budgets_of(pod).empty();
  return (unguarded_quorum && (others_down || others_going)) ||
         (others_down && running_replicas(pod, true) == 1);
}

bool Oracle::movable(const std::string& name, bool starting_first) const {
  const Pod& pod = original(name);
  if (starting_first && !may_start_first(pod)) return false;
  if (pod.terminating() || !is_supported(pod)) return false;
  if (pod.node.empty()) return true;
  const auto budgets = budgets_of(pod);
  if (pod.node_bound || pod.controller == Controller::none || pod.opted_out ||
      node(pod.node).do_not_disrupt || pod.opted_out_until.value_or(0) > snapshot_.time ||
      budgets.size() > 1 ||
      (budgets.size() == 1 && budgets[0]->allowed < 1 && !(starting_first && budgets[0]->yields)) ||
      std::ranges::any_of(settings_.hold, [&](const PodScope& scope) { return is_in(scope, pod); }) ||
      (pod.controller == Controller::stateful_set && !node(pod.node).ready)) {
    return false;
  }
  if (!pod.unknown_controller.empty() &&
      std::ranges::count(settings_.controllers, pod.unknown_controller) == 0)
    return false;
  const bool serving = pod.ready && node(pod.node).ready;
  if (serving && is_degraded(pod) && !allows(Hold::degraded, pod)) return false;
  const double slow = settings_.limits.slow_start_seconds;
  const std::map<Hold, bool> liftable = {
      {Hold::sole_replica, !starting_first && (running_replicas(pod, false) == 1 ||
                                               (serving && running_replicas(pod, true) == 1))},
      {Hold::job, pod.controller == Controller::job || pod.runs_once},
      {Hold::critical, !starting_first && pod.priority >= 2'000'000'000},
      {Hold::slow_start, slow > 0 && static_cast<double>(pod.start_up_seconds) > slow}};
  return pod.safe_to_evict || (!keeps_data(pod) && std::ranges::all_of(liftable, [&](const auto& hold) {
           return !hold.second || allows(hold.first, pod);
         }));
}

bool Oracle::clearable(const std::string& name) const {
  const Pod& pod = original(name);
  if (!settings_.allow.cleanup || !is_stuck(pod) || pod.node.empty()) return false;
  if (pod.controller == Controller::stateful_set && !node(pod.node).ready) return false;
  for (const Pod& other : snapshot_.pods) {
    for (const PodTerm& term : other.constraints.affinity) {
      if (names(term, other, pod)) return false;
    }
  }
  return true;
}

void Oracle::lift(const std::string& name) {
  Pod& pod = pods_.at(name);
  if (pod.node == original(name).node && sticks(pod)) (pods_[name + "'"] = pod).deleted = snapshot_.time;
  pod.node.clear();
}

void Oracle::put(const std::string& name, const std::string& node) {
  if (node == original(name).node) pods_.erase(name + "'");
  pods_.at(name).node = node;
}

Oracle::Names Oracle::releasable() const {
  Names found;
  for (const Node& host : nodes()) {
    const auto needs_it = [&](const Pod* pod) {
      return (!pod->node_bound && !pod->terminating()) ||
             (pod->controller == Controller::stateful_set && !host.ready) ||
             (pod->node_bound && !pod->terminating() &&
              (pod->opted_out || pod->opted_out_until.value_or(0) > snapshot_.time));
    };
    const auto waits_for_it = [&](const Pod& pod) {
      return pod.pending() && pod.node_bound &&
             (pod.opted_out || pod.opted_out_until.value_or(0) > snapshot_.time) &&
             pod.constraints.node_affinity && pod.constraints.node_affinity->matches(host.name, host.labels);
    };
    if (std::ranges::none_of(snapshot_.pods, waits_for_it) && !host.control_plane &&
        host.local_volumes.empty() && !host.scale_down_disabled && !host.do_not_disrupt &&
        std::ranges::none_of(pods_on(host.name), needs_it)) {
      found.insert(host.name);
    }
  }
  return found;
}

double Oracle::price_without(const Names& released) const {
  double price = 0;
  for (const Node& host : nodes()) {
    const auto has = [&](const char* name) { return static_cast<double>(amount_of(host.allocatable, name)); };
    if (released.contains(host.name)) continue;
    price += host.price.value_or(has("cpu") / 1000 + has("memory") / gibibyte / 8 + 30 * has("gpu") / 1000);
  }
  return price;
}

std::string Oracle::evict(const Move& move, std::map<std::string, Amount>& taken) {
  const Pod& pod = original(move.pod);
  if (node_of(move.pod) != move.from || move.from == move.to || ++taken["pod " + move.pod] > 1) {
    return "is not where the move says";
  }
  if (!movable(move.pod, move.start_first)) return "is held";
  if (!moved_.insert(move.pod).second && (pod.pending() || sticks(pod))) return "may move only once";
  if (move.from.empty()) return "";
  if (node(move.from).do_not_disrupt) return "is held by its node";
  if (++taken["workload " + pod.workload] > std::max(1, running_replicas(pod, true) / 4)) {
    return "is one replica too many";
  }
  if (std::string fault = count_against_caps(move, taken); !fault.empty()) return fault;
  if (move.start_first) {
    Pod& old = pods_[move.pod + "~"] = pods_.at(move.pod);
    old.deleted = snapshot_.time;
    old.labels.erase("pod-template-hash");
    outgoing_.insert(move.pod + "~");
    pods_.at(move.pod).node.clear();
    return "";
  }
  if (pod.ready && node(pod.node).ready && ++taken["down " + pod.workload] >= running_replicas(pod, true))
    outages_.insert(pod.workload);
  for (const Budget* budget : budgets_of(pod)) {
    if (++taken["budget " + budget->name] > budget->allowed) return "is over its budget";
  }
  if (!sticks(pod)) leaving_.push_back(pods_.at(move.pod));
  lift(move.pod);
  return "";
}

std::string Oracle::replay(const Wave& wave) {
  std::map<std::string, Amount> taken;
  for (const Move& move : wave) {
    if (const std::string fault = evict(move, taken); !fault.empty()) return move.pod + " " + fault;
  }
  for (const Move& move : wave) {
    const Names rules = refusals(move.pod, move.to);
    if (!rules.empty()) return move.pod + " on " + move.to + " breaks " + *rules.begin();
    put(move.pod, move.to);
  }
  leaving_.clear();
  for (const std::string& name : std::exchange(outgoing_, {})) {
    const Pod old = pods_.extract(name).mapped();
    if (old.node == original(old.name).node && sticks(original(old.name)))
      (pods_[old.name + "'"] = original(old.name)).deleted = snapshot_.time;
  }
  return "";
}

std::string Oracle::replay(const Plan& plan) {
  for (const std::string& name : plan.cleanup) {
    if (!clearable(name) || node_of(name).empty()) return name + " may not be cleared";
    lift(name);
  }
  int number = 0;
  for (const Wave& wave : plan.waves) {
    ++number;
    for (const Provision& provision : plan.provision) {
      if (provision.wave == number) add(provision);
    }
    const auto lacks_its_node = [&](const Move& move) {
      return !snapshot_.find_node(move.to) && !added_.contains(move.to);
    };
    if (std::ranges::any_of(wave, lacks_its_node)) return "a pod goes to a node that is not there";
    if (std::string fault = replay(wave); !fault.empty()) return fault;
  }
  const Names released(plan.release.begin(), plan.release.end());
  if (!std::ranges::includes(releasable(), released)) return "a released node is needed";
  if (strands_a_pod(released)) return "a pod loses its company";
  if (!keeps_enough_nodes(released)) return "too few nodes are kept";
  return leaves_the_reserve(released) ? "" : "the reserve is not left";
}

}  // namespace stowage::testing
