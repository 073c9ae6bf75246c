#include "planner/market/offers.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/capacity_type.hpp"
#include "cluster/new_nodes.hpp"
#include "cluster/node_labels.hpp"
#include "cluster/platform.hpp"
#include "cluster/type_name.hpp"
#include "models/provision/daemons.hpp"
#include "models/provision/pool_limits.hpp"
#include "planner/market/node_groups.hpp"

namespace stowage {
namespace {

/// Whether a node has at least the room of a row of the catalog, or of another node.
bool has_room_of(const Node& node, const Resources& other) {
  return std::ranges::all_of(other, [&](const auto& entry) {
    const auto& [resource, amount] = entry;
    return (kind_of(resource) == ResourceKind::gpu ? gpus_in(node.allocatable)
                                                   : amount_of(node.allocatable, resource)) >= amount;
  });
}

/// Finds the offers of one group of nodes.
class GroupOffers {
 public:
  GroupOffers(const Problem& problem, const NodeGroup& group, const NewNodes& maker,
              const DaemonFinder& daemons, const std::set<std::string>& labels_read)
      : problem_(problem),
        snapshot_(problem.snapshot()),
        settings_(problem.settings()),
        group_(group),
        maker_(maker),
        daemons_(daemons),
        limits_(limits_of(settings_, group.pool)),
        node_pool_(find_node_pool(snapshot_, group.pool)) {
    for (const NodeId id : group.nodes) {
      const Node& node = snapshot_.nodes[id];
      types_today_.insert(node.instance_type);
      const TypeName name(node.instance_type);
      families_today_.insert(name.family);
      oldest_today_ = std::min(oldest_today_, name.version());
      architectures_today_.insert(architecture_of(node));
      if (!node.cordoned && !node.being_removed) zones_.insert(node.zone);
    }
    for (const auto& [key, value] : first().labels) {
      if (labels_read.contains(key) && source_of(first(), key, value) == LabelSource::type)
        type_labels_read_.push_back(key);
    }
    add_listed_zones();
    std::erase_if(zones_, [&](const std::string& zone) { return is_down(zone); });
  }

  std::vector<Provision> all() {
    std::vector<Provision> offers;
    // It is being retired, or whatever broke its nodes would break a new one.
    if (!problem_.node(group_.nodes.front()).takes_pods) {
      last_refusal_ = "none of its nodes takes pods";
      return offers;
    }
    for (const bool spot : {false, true}) {
      const std::vector<const InstanceType*> types = by_price(spot);
      for (const std::string& zone : zones_) add_unbeaten(types, zone, spot, offers);
    }
    return offers;
  }

  /// Why there is none, or why the last type that was tried could not be had. May be empty.
  const std::string& last_refusal() const { return last_refusal_; }

 private:
  const Node& first() const { return snapshot_.nodes[group_.nodes.front()]; }

  bool is_down(const std::string& zone) const {
    bool has_nodes = false;
    for (NodeId node = 0; node < problem_.existing_count(); ++node) {
      if (snapshot_.nodes[node].zone != zone) continue;
      if (problem_.node(node).takes_pods) return false;
      has_nodes = true;
    }
    return has_nodes;
  }

  /// A pool may lack a subnet in any zone that it neither runs in nor names.
  void add_listed_zones() {
    for (const PoolLimits* limits : limits_) zones_.insert(limits->zones.begin(), limits->zones.end());
    if (node_pool_ == nullptr) return;
    for (const Requirement& each : node_pool_->requirements.requirements) {
      if (each.key == "topology.kubernetes.io/zone" && each.op == Requirement::Operator::in)
        zones_.insert(each.values.begin(), each.values.end());
    }
  }

  /// A pattern that starts with "*" names no family, and so asks for no unusual one.
  bool is_asked_for(const InstanceType& type) const {
    return std::ranges::any_of(limits_, [&](const PoolLimits* limits) {
      return std::ranges::any_of(limits->types, [&](const std::string& pattern) {
        return pattern.find('*') > 1 && is_named_by({&pattern, 1}, type.name);
      });
    });
  }

  bool has_suitable_architecture(const InstanceType& type) const {
    if (architectures_today_.contains(type.architecture) || architectures_today_.contains("")) return true;
    if (os_of(first()) == "windows") return false;
    if (type.architecture.empty()) return is_asked_for(type);
    const auto lists_any = [](const PoolLimits* limits) { return !limits->architectures.empty(); };
    return settings_.allow.holds.contains(Hold::cross_architecture) ||
           std::ranges::any_of(limits_, lists_any);
  }

  /// Work that asks for "a GPU" may still need the memory or the features of the model that it has.
  bool has_suitable_gpu(const InstanceType& type) const {
    const bool has_gpu = gpus_in(type.allocatable) > 0 || !type.gpu_model.empty();
    if (gpus_in(first().allocatable) == 0) return !has_gpu;
    const InstanceType* today = find_type(snapshot_, first().instance_type);
    return has_gpu && (is_asked_for(type) ||
                       (today != nullptr && !type.gpu_model.empty() && type.gpu_model == today->gpu_model));
  }

  /// All cores count alike, so an older generation would look like a bargain.
  bool is_suitable(const InstanceType& type) const {
    if (types_today_.contains(type.name)) return true;
    const TypeName name(type.name);
    const bool is_like_todays =
        !name.is_unusual() && (name.version() >= oldest_today_ || name.is_accelerated());
    return has_suitable_architecture(type) && has_suitable_gpu(type) &&
           (is_like_todays || families_today_.contains(name.family) || is_asked_for(type));
  }

  /// At one price, the roomiest first, and then a type that the pool has.
  std::vector<const InstanceType*> by_price(bool spot) const {
    std::vector<const InstanceType*> types;
    if (spot && settings_.provision.spot_share == 0) return types;
    const auto price = spot ? &InstanceType::spot_price : &InstanceType::price;
    for (const InstanceType& type : snapshot_.catalog) {
      if ((type.*price).value_or(0) > 0 && is_suitable(type)) types.push_back(&type);
    }
    std::ranges::stable_sort(types, {}, [&](const InstanceType* type) {
      return std::tuple(type->*price, -amount_of(type->allocatable, "cpu"),
                        -amount_of(type->allocatable, "memory"), !types_today_.contains(type->name));
    });
    return types;
  }

  NodeId like_in(const std::string& zone, bool spot) const {
    return std::ranges::min(group_.nodes, {}, [&](NodeId id) {
      const Node& node = snapshot_.nodes[id];
      return std::tuple(!problem_.node(id).takes_pods, node.zone != zone,
                        (capacity_type_of(node.labels) == CapacityType::spot) != spot);
    });
  }

  /// Only types of one class can stand in for each other.
  std::string class_of(const InstanceType& type) const {
    const bool cpu_is_limited =
        settings_.provision.spot_share > 0 || (node_pool_ != nullptr && !node_pool_->limits.empty());
    return fmt::format("{} {} {}", type.architecture, type.gpu_model,
                       cpu_is_limited ? amount_of(type.capacity, "cpu") : 0);
  }

  /// Pods that choose their type by its labels, or by its name, tell classes apart too.
  std::string class_of(const InstanceType& type, const Node& node) const {
    std::string result = class_of(type);
    for (const std::string& key : type_labels_read_) {
      const auto label = node.labels.find(key);
      result += " " + (label == node.labels.end() ? "" : label->second);
    }
    return result;
  }

  /// A DaemonSet that keeps to the pool's architecture may be one that a node cannot do without.
  bool would_lack_a_daemon(const Node& node, NodeId like) const {
    return architecture_of(node) != architecture_of(snapshot_.nodes[like]) && daemons_.loses_one(node);
  }

  void add_unbeaten(const std::vector<const InstanceType*>& types, const std::string& zone, bool spot,
                    std::vector<Provision>& offers) {
    const NodeId like = like_in(zone, spot);
    std::map<std::string, std::vector<Node>> cheaper;
    const auto is_beaten = [&](const std::string& its_class, const Resources& room) {
      return std::ranges::any_of(cheaper[its_class],
                                 [&](const Node& other) { return has_room_of(other, room); });
    };
    for (const InstanceType* type : types) {
      // Most types end here, before their labels have to be worked out.
      if (type_labels_read_.empty() && !types_today_.contains(type->name) &&
          is_beaten(class_of(*type), type->allocatable))
        continue;
      Provision offer{"new", type->name, zone, snapshot_.nodes[like].name, 1, spot};
      Node node = maker_.node_for(offer);
      const std::string its_class = class_of(*type, node);
      if (const auto refusal = why_forbidden(snapshot_, settings_, node)) {
        last_refusal_ = "for one, " + *refusal;
      } else if (!would_lack_a_daemon(node, like) && !is_beaten(its_class, node.allocatable)) {
        cheaper[its_class].push_back(std::move(node));
        offers.push_back(std::move(offer));
      }
    }
  }

  const Problem& problem_;
  const Snapshot& snapshot_;
  const Settings& settings_;
  const NodeGroup& group_;
  const NewNodes& maker_;
  const DaemonFinder& daemons_;
  std::vector<const PoolLimits*> limits_;
  const NodePool* node_pool_;
  std::set<std::string_view> types_today_;
  std::set<std::string> families_today_;
  int oldest_today_ = std::numeric_limits<int>::max();
  std::set<std::string_view> architectures_today_;
  std::set<std::string> zones_;
  std::vector<std::string> type_labels_read_;
  std::string last_refusal_;
};

/// Beside Karpenter, the other pools are mostly a few fixed nodes for Karpenter itself to run on. AKS has
/// rules of its own for the types of a system pool.
bool may_grow(const Problem& problem, const Node& node) {
  const Snapshot& snapshot = problem.snapshot();
  if (find_node_pool(snapshot, node.pool) != nullptr ||
      (!node.pool.empty() &&
       std::ranges::count(problem.settings().provision.pools, node.pool, &PoolLimits::pool) > 0))
    return true;
  const auto mode = node.labels.find("kubernetes.azure.com/mode");
  return snapshot.node_pools.empty() && (mode == node.labels.end() || mode->second != "system");
}

bool has_one_type_only(const Snapshot& snapshot, const Node& node) {
  return find_node_pool(snapshot, node.pool) == nullptr && !node.labels.contains("karpenter.sh/nodepool") &&
         (node.labels.contains("cloud.google.com/gke-nodepool") ||
          node.labels.contains("kubernetes.azure.com/agentpool"));
}

void warn_of_fixed_pools(const Snapshot& snapshot, std::span<const Offer> offers,
                         std::vector<std::string>& warnings) {
  std::set<std::string> pools;
  for (const Offer& offer : offers) {
    const Node& like = snapshot.nodes[snapshot.find_node(offer.provision.like).value()];
    if (offer.provision.instance_type != like.instance_type && has_one_type_only(snapshot, like))
      pools.insert(like.pool);
  }
  if (pools.empty()) return;
  warnings.push_back(fmt::format(
      "a node pool of GKE or AKS has one type, so another type that is bought for {} needs a node pool of "
      "its own, whose label differs. List the types that you can add in provision.pools",
      some_of(std::vector(pools.begin(), pools.end()))));
}

void warn_of_empty_pools(const Problem& problem, std::vector<std::string>& warnings) {
  std::set<std::string> named;
  for (const NodePool& pool : problem.snapshot().node_pools) named.insert(pool.name);
  for (const PoolLimits& limits : problem.settings().provision.pools) named.insert(limits.pool);
  named.erase("");
  for (const Node& node : problem.snapshot().nodes) named.erase(node.pool);
  if (named.empty()) return;
  warnings.push_back(fmt::format(
      "no node is in the pool {}, so nothing shows what a new one would be like, and none is bought there",
      some_of(std::vector(named.begin(), named.end()))));
}

}  // namespace

std::vector<Offer> offers_for(const Problem& problem, std::vector<std::string>& warnings) {
  std::vector<Offer> offers;
  if (problem.snapshot().catalog.empty()) return offers;
  const NewNodes maker(problem.snapshot());
  const DaemonFinder daemons(problem.snapshot());
  const std::set<std::string> labels_read = node_labels_read(problem);
  int number = 0;
  for (const NodeGroup& group : node_groups_of(problem)) {
    if (!may_grow(problem, problem.snapshot().nodes[group.nodes.front()])) continue;
    GroupOffers own(problem, group, maker, daemons, labels_read);
    const std::vector<Provision> provisions = own.all();
    for (const Provision& provision : provisions) offers.push_back({provision, number});
    ++number;
    if (!provisions.empty()) continue;
    warnings.push_back(fmt::format("the catalog has nothing that may be bought for {}{}",
                                   group.pool.empty() ? "the nodes of no pool" : "pool " + group.pool,
                                   own.last_refusal().empty() ? "" : ": " + own.last_refusal()));
  }
  warn_of_fixed_pools(problem.snapshot(), offers, warnings);
  warn_of_empty_pools(problem, warnings);
  return offers;
}

}  // namespace stowage
