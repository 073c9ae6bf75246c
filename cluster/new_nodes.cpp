#include "cluster/new_nodes.hpp"

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "cluster/capacity_type.hpp"
#include "cluster/input_error.hpp"
#include "cluster/node_labels.hpp"
#include "cluster/platform.hpp"
#include "cluster/type_name.hpp"

namespace stowage {
namespace {

std::optional<std::string> label_of(const Node* node, std::string_view key) {
  if (node == nullptr) return std::nullopt;
  const auto label = node->labels.find(key);
  return label == node->labels.end() ? std::nullopt : std::optional(label->second);
}

/// A node's cores over another's, up to 1.
double relative_size(const Resources& room, const Node& like) {
  const auto cores = static_cast<double>(amount_of(room, "cpu"));
  return std::min(1.0, cores / std::max(static_cast<double>(amount_of(like.allocatable, "cpu")), 1.0));
}

/// Where ephemeral storage may lie on the type's own disks, those of another type are smaller, or absent.
Amount storage_for(const InstanceType& type, const Node& like, Amount amount) {
  constexpr Amount least_root_disk = 17 * gibibyte;
  const bool is_local =
      TypeName(like.instance_type).has_local_disk() ||
      std::ranges::any_of(like.labels, [](const auto& label) { return label.first.ends_with("local-ssd"); });
  if (!is_local) return amount;
  const double share = TypeName(type.name).has_local_disk() ? relative_size(type.allocatable, like) : 0;
  return std::min(amount,
                  std::max(least_root_disk, static_cast<Amount>(share * static_cast<double>(amount))));
}

/// No catalog says how many volumes a type attaches. On AWS that hardly depends on the size.
int volume_limit_for(const Node& node, const Node& like, int most) {
  constexpr int usual_on_aws = 25;
  if (TypeName(node.instance_type).cloud == Cloud::aws) return std::min(most, usual_on_aws);
  return std::max(std::min(most, 1), static_cast<int>(most * relative_size(node.allocatable, like)));
}

/// AKS taints its spot nodes, and GKE its arm64 nodes.
void set_taints_of_the_cloud(Node& node, bool spot) {
  const auto set = [&](const Taint& taint, bool wanted) {
    std::erase(node.taints, taint);
    if (wanted) node.taints.push_back(taint);
  };
  if (node.labels.contains("kubernetes.azure.com/agentpool") ||
      node.labels.contains("kubernetes.azure.com/cluster")) {
    set({"kubernetes.azure.com/scalesetpriority", "spot"}, spot);
    if (spot) node.labels["kubernetes.azure.com/scalesetpriority"] = "spot";
  }
  if (node.labels.contains("cloud.google.com/gke-nodepool"))
    set({"kubernetes.io/arch", "arm64"}, architecture_of(node) == "arm64");
}

template <typename Item>
const Item* find_by_name(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::lower_bound(items, name, {},
                                              [](const Item& item) -> std::string_view { return item.name; });
  return found != items.end() && found->name == name ? &*found : nullptr;
}

}  // namespace

const InstanceType* find_type(const Snapshot& snapshot, std::string_view name) {
  return find_by_name(snapshot.catalog, name);
}

const NodePool* find_node_pool(const Snapshot& snapshot, std::string_view name) {
  return find_by_name(snapshot.node_pools, name);
}

bool is_transient(const Taint& taint) {
  const std::string& key = taint.key;
  return key.starts_with("node.kubernetes.io/") || key.starts_with("node.cloudprovider.kubernetes.io/") ||
         key.find("-taint.cluster-autoscaler.kubernetes.io/") != std::string::npos ||
         key.ends_with("ClusterAutoscaler") || key == "karpenter.sh/unregistered" ||
         key == "karpenter.sh/disrupted" || key.ends_with("not-ready");
}

NewNodes::NewNodes(const Snapshot& snapshot) : snapshot_(snapshot) {
  for (int at = 0; at < existing_count(snapshot); ++at) {
    const Node& node = snapshot.nodes[at];
    by_zone_.try_emplace(node.zone, at);
    if (!node.instance_type.empty() && amount_of(node.allocatable, "cpu") > 0)
      by_type_[node.instance_type].push_back(at);
  }
}

/// A node of the type, from the pool of `like` if that has one.
const Node* NewNodes::twin_of(std::string_view type, const Node& like) const {
  if (like.instance_type == type) return &like;
  const auto nodes = by_type_.find(type);
  if (nodes == by_type_.end()) return nullptr;
  const auto in_pool = [&](int at) { return snapshot_.nodes[at].pool == like.pool; };
  const auto found = std::ranges::find_if(nodes->second, in_pool);
  return &snapshot_.nodes[found == nodes->second.end() ? nodes->second.front() : *found];
}

InstanceType NewNodes::type_of(const Provision& provision) const {
  if (const InstanceType* type = find_type(snapshot_, provision.instance_type)) return *type;
  InstanceType type = provision.type.value_or(InstanceType{});
  type.name = provision.instance_type;
  if (provision.type) return type;
  const auto nodes = by_type_.find(type.name);
  if (nodes == by_type_.end()) {
    throw InputError(fmt::format("{} is to be of the type {}, which no node has and no --catalog describes",
                                 provision.node, type.name));
  }
  const Node& node = snapshot_.nodes[nodes->second.front()];
  (capacity_type_of(node.labels) == CapacityType::spot ? type.spot_price : type.price) = node.price;
  type.architecture = architecture_of(node);
  for (const auto& [resource, amount] : node.allocatable)
    type.allocatable[kind_of(resource) == ResourceKind::gpu ? "gpu" : resource] = amount;
  return type;
}

Labels NewNodes::labels_for(const Provision& provision, const InstanceType& type, const Node& like) const {
  const std::string& zone = provision.zone.empty() ? like.zone : provision.zone;
  const auto neighbour = by_zone_.find(zone);
  const Node* in_zone = neighbour == by_zone_.end() ? nullptr : &snapshot_.nodes[neighbour->second];
  const Node* twin = twin_of(type.name, like);
  Labels labels;
  for (const auto& [key, value] : like.labels) {
    std::optional<std::string> own = value;
    switch (source_of(like, key, value)) {
      case LabelSource::name:
        own = provision.node;
        break;
      case LabelSource::zone:
        if (zone != like.zone)
          own = value == like.zone ? zone : label_of(in_zone, key).value_or(std::string(unknown_value));
        break;
      case LabelSource::architecture:
        if (!type.architecture.empty()) own = type.architecture;
        break;
      case LabelSource::type:
        own = label_of(twin, key);
        if (!own) own = type_label(key, type);
        break;
      case LabelSource::capacity_type:
      case LabelSource::pool:
        break;
    }
    if (own) labels.emplace(key, std::move(*own));
  }
  if (const NodePool* pool = find_node_pool(snapshot_, like.pool)) {
    for (const auto& [key, value] : pool->labels) labels[key] = value;
  }
  set_spot(labels, provision.spot);
  return labels;
}

/// The pool's kubelets may keep more back than the catalog thinks, or take fewer pods. The new one will too.
Resources NewNodes::room_for(const InstanceType& type, const Node& like) const {
  const InstanceType* listed = find_type(snapshot_, like.instance_type);
  const Node* twin = twin_of(type.name, like);
  const bool is_seen = twin != nullptr && twin->pool == like.pool;
  Resources room;
  for (const auto& [resource, amount] : like.allocatable) {
    const ResourceKind kind = kind_of(resource);
    const std::string listed_as = kind == ResourceKind::gpu ? "gpu" : resource;
    const auto promised = type.allocatable.find(listed_as);
    if (is_seen) {
      const Amount seen = amount_of(twin->allocatable, resource);
      room[resource] = promised == type.allocatable.end() ? seen : std::min(seen, promised->second);
    } else if (kind == ResourceKind::storage) {
      room[resource] = storage_for(type, like, amount);
    } else if (promised != type.allocatable.end() && amount > 0) {
      const Amount short_by =
          listed == nullptr || listed->estimated ? 0 : amount_of(listed->allocatable, listed_as) - amount;
      const Amount less =
          resource == "pods" ? std::min(promised->second, amount) : promised->second - short_by;
      room[resource] = short_by > 0 ? std::max<Amount>(less, 0) : promised->second;
    } else if (resource == "pods") {
      room[resource] = amount;
    }
  }
  return room;
}

Node NewNodes::node_for(const Provision& provision) const {
  const auto at = snapshot_.find_node(provision.like);
  if (!at || is_absent(snapshot_.nodes[*at])) {
    throw InputError(
        fmt::format("{} is to be like {}, which is no node of the snapshot", provision.node, provision.like));
  }
  const Node& like = snapshot_.nodes[*at];
  const InstanceType type = type_of(provision);
  const Node* twin = twin_of(type.name, like);
  Node node{.name = provision.node,
            .cluster = like.cluster,
            .zone = provision.zone.empty() ? like.zone : provision.zone,
            .pool = like.pool,
            .instance_type = type.name,
            .labels = labels_for(provision, type, like),
            .taints = like.taints,
            .allocatable = room_for(type, like),
            .price = provision.spot ? type.spot_price : type.price,
            .volume_limits = like.volume_limits,
            .missing_drivers = like.missing_drivers,
            .missing_features = like.missing_features,
            .os = like.os,
            .architecture = type.architecture.empty() ? like.architecture : type.architecture,
            .like = like.name};
  std::erase_if(node.taints, is_transient);
  if (const NodePool* pool = find_node_pool(snapshot_, like.pool)) {
    node.taints.insert(node.taints.end(), pool->taints.begin(), pool->taints.end());
  }
  if (provision.spot != (capacity_type_of(like.labels) == CapacityType::spot) ||
      architecture_of(node) != architecture_of(like))
    set_taints_of_the_cloud(node, provision.spot);
  make_sorted_set(node.taints);
  for (auto& [driver, most] : node.volume_limits) {
    const bool is_known = twin != nullptr && twin->volume_limits.contains(driver);
    most = is_known ? twin->volume_limits.at(driver) : volume_limit_for(node, like, most);
  }
  return node;
}

Snapshot with_absent_nodes(Snapshot snapshot, std::span<const Provision> provisions) {
  snapshot.nodes.resize(existing_count(snapshot));
  const NewNodes maker(snapshot);
  std::map<std::string_view, Node> absent;
  for (const Provision& provision : provisions) {
    if (snapshot.find_node(provision.node) ||
        !absent.emplace(provision.node, maker.node_for(provision)).second)
      throw InputError(fmt::format("{} is to be added, but a node has that name already", provision.node));
  }
  for (auto& [name, node] : absent) snapshot.nodes.push_back(std::move(node));
  return snapshot;
}

void name_in_order(std::vector<Provision>& nodes, const Snapshot& snapshot, const std::string& stem) {
  std::string prefix = stem + "-";
  const std::span<const Node> existing = std::span(snapshot.nodes).first(existing_count(snapshot));
  const auto clashes = [&](const Node& node) { return node.name.starts_with(prefix); };
  for (int round = 2; std::ranges::any_of(existing, clashes); ++round)
    prefix = fmt::format("{}{}-", stem, round);
  const std::size_t width = std::to_string(nodes.size()).size();
  for (std::size_t at = 0; at < nodes.size(); ++at)
    nodes[at].node = fmt::format("{}{:0{}}", prefix, at + 1, width);
}

}  // namespace stowage
