#include "models/problem.hpp"

#include <algorithm>
#include <map>

#include "cluster/capacity_type.hpp"
#include "cluster/family.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "cluster/price.hpp"
#include "cluster/traits.hpp"
#include "models/class_index.hpp"
#include "models/confines.hpp"
#include "models/node_filter.hpp"
#include "models/node_health.hpp"
#include "models/node_pins.hpp"
#include "models/stuck_pods.hpp"

namespace stowage {
namespace {

std::vector<Workload> count_replicas(const Snapshot& snapshot, std::span<const PodClass> classes,
                                     std::span<const ClassId> class_of) {
  std::vector<Workload> workloads;
  std::map<std::string, int> families;
  for (PodId id = 0; id < std::ssize(class_of); ++id) {
    const int workload = classes[class_of[id]].workload;
    if (workload < 0) continue;
    const Pod& pod = snapshot.pods[id];
    if (workload == std::ssize(workloads))
      workloads.push_back({.family = families.try_emplace(family_of(pod), workload).first->second});
    Workload& counts = workloads[workload];
    counts.short_of_members |= pod.short_of_members || pod.terminating();
    if (pod.terminating()) continue;
    counts.running += pod.node.empty() ? 0 : 1;
    if (pod.node.empty() && !traits_of(snapshot).pending_is_down) continue;
    ++(is_serving(snapshot, pod) ? counts.ready : counts.unready);
  }
  for (const Workload& each : workloads) {
    workloads[each.family].family_ready += each.ready;
    workloads[each.family].family_unready += each.unready;
  }
  for (Workload& each : workloads) {
    each.family_ready = workloads[each.family].family_ready;
    each.family_unready = workloads[each.family].family_unready;
  }
  return workloads;
}

double loss_of(const Pod& pod, ClassId kind, const Sizes& sizes, const LossRates& rates) {
  const PerResource<double> per_gib{0, rates.per_memory_gib, rates.per_storage_gib, 0};
  double loss = rates.fixed + rates.per_start_up_second * static_cast<double>(pod.start_up_seconds);
  for (int column = 0; column < sizes.width(); ++column) {
    loss += per_gib.of(sizes.columns()[column].kind, 0) * sizes.mean_load(kind, column) / gibibyte;
  }
  return loss;
}

template <typename Key>
int number_of(std::map<Key, int>& numbers, const Key& key) {
  return numbers.try_emplace(key, static_cast<int>(numbers.size())).first->second;
}

}  // namespace

Problem::Problem(const Snapshot& snapshot, Settings settings, const Confines* confines)
    : snapshot_(snapshot),
      settings_(std::move(settings)),
      tenancy_(snapshot, settings_),
      host_needs_(snapshot, settings_),
      classes_(classify(snapshot, tenancy_, host_needs_, class_of_)),
      workloads_(count_replicas(snapshot, classes_, class_of_)),
      holds_(snapshot, settings_, workloads_),
      pins_(pins_of(snapshot)),
      existing_count_(stowage::existing_count(snapshot)) {
  if (settings_.live_migration && !traits_of(snapshot).migrates) {
    throw InputError(
        "the setting live_migration is for a CSV cluster of VMs, but here a move is a restart; take it out");
  }
  compile_nodes(confines);
  compile_pods(confines);
  add_ghosts();
  add_old_copies();
  compile_new_nodes();
  add_future_replicas();
  compile_eligibility(confines);
  sizes_ = Sizes(snapshot, settings_.limits, classes_);
  compile_candidates();
  for (PodId id = 0; id < pod_count(); ++id) {
    Mobility& mobility = mobility_[id];
    mobility.loss_by_eviction = loss_of(snapshot.pods[id], pods_[id].kind, sizes_, settings_.loss);
    pods_[id].loss =
        mobility.loss_by_eviction * (mobility.ways.by_starting_first ? settings_.loss.start_first_factor : 1);
  }
  standbys_ = choose_standbys(*this);
  for (const Standby& standby : standbys_) nodes_[standby.node].standby = true;
}

void Problem::compile_nodes(const Confines* confines) {
  const std::vector<NodeHealth> health = assess_nodes(snapshot_, settings_);
  cluster_grade_ = grade_cluster(snapshot_, settings_.health, std::span(health).first(existing_count_));
  std::map<std::string, int> zones;
  std::map<std::pair<std::string, Resources>, int> pools;
  for (const Node& node : snapshot_.nodes) {
    const auto [probability, grade] = health[nodes_.size()];
    const std::string& pool = node.pool.empty() ? node.instance_type : node.pool;
    const bool emptied = confines != nullptr && confines->emptied.contains(node_count());
    const bool at_risk =
        settings_.provision.spot_share > 0 && capacity_type_of(node.labels) == CapacityType::spot;
    nodes_.push_back({.price = price_of_node(node, settings_),
                      .health = probability * (at_risk ? 1 - settings_.provision.spot_risk : 1),
                      .grade = grade,
                      .zone = node.zone.empty() ? -1 : number_of(zones, node.zone),
                      .pool = number_of(pools, {pool, pool.empty() ? node.allocatable : Resources{}}),
                      .takes_pods = grade != Grade::fatal && (emptied || !node.cordoned) &&
                                    !node.being_removed && !node.is_virtual,
                      .pinned = !pins_[nodes_.size()].empty() || (confines != nullptr && !emptied)});
    if (!is_absent(node)) price_today_ += nodes_.back().price;
  }
  pool_count_ = static_cast<int>(pools.size());
}

void Problem::compile_pods(const Confines* confines) {
  const ClassIndex index(snapshot_, classes_);
  for (int budget = 0; budget < std::ssize(snapshot_.budgets); ++budget) {
    const Budget& each = snapshot_.budgets[budget];
    for (const ClassId kind : index.in_namespace(each.selector, each.space))
      classes_[kind].budgets.push_back(budget);
  }
  std::vector<bool> needed(classes_.size());
  for (const PodClass& kind : classes_) {
    for (const PodTerm& term : kind.constraints.affinity) {
      for (const ClassId other : index.named_by(term, kind.example->space)) needed[other] = true;
    }
  }
  for (PodId id = 0; id < pod_count(); ++id) {
    const Pod& pod = snapshot_.pods[id];
    PodClass& kind = classes_[class_of_[id]];
    const auto trouble = stuck(snapshot_, settings_.limits, pod);
    const NodeId home = snapshot_.find_node(pod.node).value_or(no_node);
    const bool confined = confines != nullptr && home != no_node && !confines->sources.contains(home);
    const Ways ways = confined ? Ways{} : holds_.ways_for(pod, kind);
    mobility_.push_back({ways});
    const PodFacts facts{.kind = class_of_[id],
                         .home = home,
                         .movable = ways.by_eviction || ways.by_starting_first,
                         .needs_node = kind.needs_node(),
                         .stuck = trouble.has_value(),
                         // Clearing a pod that another's required affinity names could leave that one alone.
                         .clearable = settings_.allow.cleanup && trouble && trouble->danger.empty() &&
                                      !pod.node.empty() && !confined && !needed[class_of_[id]]};
    pods_.push_back(facts);
    kind.movable |= facts.movable;
    if (facts.movable) movable_.push_back(id);
    if (facts.home != no_node && pod.controller == Controller::stateful_set &&
        !snapshot_.nodes[facts.home].ready) {
      nodes_[facts.home].pinned = true;
    }
  }
}

void Problem::compile_eligibility(const Confines* confines) {
  NodeFilter filter(snapshot_);
  const NodeSet open(node_count(), [&](NodeId node) { return nodes_[node].takes_pods; });
  const NodeSet none(node_count(), [](NodeId) { return false; });
  std::map<std::vector<int>, NodeSet> in_partitions;
  const std::map<ClassId, std::vector<NodeId>> barred = barred_by_daemons();
  const auto suited_to = [&](const PodClass& kind) {
    NodeSet nodes = open;
    if (const auto own = barred.find(static_cast<ClassId>(&kind - classes_.data())); own != barred.end())
      nodes &=
          NodeSet(node_count(), [&](NodeId node) { return !std::ranges::binary_search(own->second, node); });
    filter.narrow(nodes, kind.constraints, kind.needs);
    nodes &=
        in_partitions
            .try_emplace(kind.tenant.open, node_count(),
                         [&](NodeId node) { return kind.tenant.may_enter(tenancy_.partitions().of(node)); })
            .first->second;
    for (const std::string& claim : kind.example->claims) {
      const auto volume = snapshot_.volumes.find(claim);
      if (volume == snapshot_.volumes.end()) continue;
      for (const NodeAffinity& reach : volume->second.reach) nodes &= filter.matching(reach);
    }
    return nodes;
  };
  std::map<NodeSet, int> numbers;
  const auto numbered = [&](NodeSet nodes) {
    const int number = number_of(numbers, nodes);
    if (number < std::ssize(node_sets_)) return number;
    node_lists_.push_back(nodes.members());
    node_sets_.push_back(std::move(nodes));
    return number;
  };
  for (PodClass& kind : classes_) {
    NodeSet nodes = kind.movable ? suited_to(kind) : none;
    if (confines != nullptr) nodes &= confines->targets;
    eligible_.push_back(kind.eligible = numbered(std::move(nodes)));
  }
  for (const PodClass& kind : classes_) {
    const bool same = !kind.needs_node() || (kind.movable && confines == nullptr);
    refuge_.push_back(same ? kind.eligible : numbered(suited_to(kind)));
  }
}

void Problem::compile_candidates() {
  std::vector<std::pair<int, NodeSet>> scarce;
  for (int column = 0; column < sizes_.width(); ++column) {
    NodeSet offering(node_count(), [&](NodeId node) { return sizes_.limit(node)[column] > 0; });
    if (std::ssize(offering.members()) < node_count()) scarce.emplace_back(column, std::move(offering));
  }
  std::map<std::pair<int, std::vector<int>>, int> numbers;
  const auto narrowed = [&](int number, const std::vector<int>& asked) {
    const auto [entry, fresh] = numbers.try_emplace({number, asked}, number);
    if (!fresh || asked.empty()) return entry->second;
    NodeSet nodes = node_sets_[number];
    for (const int i : asked) nodes &= scarce[i].second;
    if (nodes == node_sets_[number]) return number;
    node_lists_.push_back(nodes.members());
    node_sets_.push_back(std::move(nodes));
    return entry->second = static_cast<int>(node_sets_.size()) - 1;
  };
  for (ClassId kind = 0; kind < class_count(); ++kind) {
    std::vector<int> asked;
    for (int i = 0; i < std::ssize(scarce); ++i) {
      if (sizes_.request(kind)[scarce[i].first] > 0) asked.push_back(i);
    }
    candidates_.push_back(narrowed(eligible_[kind], asked));
    refuge_[kind] = narrowed(refuge_[kind], asked);
  }
}

}  // namespace stowage
