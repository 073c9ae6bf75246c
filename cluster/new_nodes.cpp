#include "cluster/new_nodes.hpp"

#include <array>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "cluster/capacity_type.hpp"
#include "cluster/input_error.hpp"
#include "cluster/platform.hpp"

namespace stowage {
namespace {

constexpr std::string_view hostname_label = "kubernetes.io/hostname";

/// Parts of the keys of labels that describe a node's type or the one machine.
constexpr auto marks_of_a_type = std::to_array<std::string_view>(
    {"/instance-", "karpenter.azure.com/sku-", "cloud.google.com/machine-family", "/capacity-reservation-",
     "feature.node.kubernetes.io/cpu-", "nvidia.com/gpu.count"});

bool describes_a_type(std::string_view key) {
  return std::ranges::any_of(marks_of_a_type,
                             [&](std::string_view mark) { return key.find(mark) != std::string_view::npos; });
}

bool describes_a_zone(const Node& node, std::string_view key, std::string_view value) {
  return key.ends_with("/zone") || key.ends_with("/zone-id") ||
         (value == node.zone && key.find("zone") != std::string_view::npos);
}

/// Only a label under some domain, since an operator's own `role=gpu-1` may equal a name by chance.
bool names_the_node(const Node& node, std::string_view key, std::string_view value) {
  return key == hostname_label || (value == node.name && key.find('/') != std::string_view::npos);
}

/// What Karpenter's providers and GKE would say of a type such as "m6a.4xlarge". Empty when we cannot tell.
std::string type_label(std::string_view key, const InstanceType& type) {
  const std::string_view name = type.name;
  const std::string_view aspect = key.substr(key.find('/') + 1);
  const std::string_view family = name.substr(0, name.find('.'));
  const std::size_t digit = family.find_first_of("0123456789");
  const auto whole = [&](std::string_view resource, Amount unit) {
    const Amount amount = amount_of(type.capacity, resource);
    return amount > 0 ? std::to_string(amount / unit) : "";
  };
  if (aspect == "instance-type" || aspect == "sku-name") return type.name;
  if (aspect == "instance-cpu" || aspect == "sku-cpu") return whole("cpu", 1000);
  if (aspect == "instance-memory" || aspect == "sku-memory") return whole("memory", gibibyte / 1024);
  if (aspect == "instance-gpu-name" || aspect == "sku-gpu-name") return type.gpu_model;
  if (aspect == "machine-family") return std::string(name.substr(0, name.find('-')));
  if (family == name || digit == std::string_view::npos) return "";
  if (aspect == "instance-family") return std::string(family);
  if (aspect == "instance-size") return std::string(name.substr(family.size() + 1));
  if (aspect == "instance-category") return std::string(family.substr(0, digit));
  if (aspect == "instance-generation") return std::string(family.substr(digit, 1));
  return "";
}

std::string label_of(const Node* node, std::string_view key) {
  if (node == nullptr) return "";
  const auto label = node->labels.find(key);
  return label == node->labels.end() ? "" : label->second;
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

bool is_own_label(const Node& node, std::string_view key, std::string_view value) {
  if (names_the_node(node, key, value) || describes_a_zone(node, key, value) || describes_a_type(key) ||
      among(key, architecture_labels))
    return true;
  Labels alone = {{std::string(key), std::string(value)}};
  set_spot(alone, true);
  return alone.size() == 1;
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
    std::string own;
    if (names_the_node(like, key, value)) {
      own = provision.node;
    } else if (zone != like.zone && describes_a_zone(like, key, value)) {
      own = value == like.zone ? zone : label_of(in_zone, key);
    } else if (among(key, architecture_labels) && !type.architecture.empty()) {
      own = type.architecture;
    } else if (describes_a_type(key)) {
      own = label_of(twin, key);
      if (own.empty()) own = type_label(key, type);
    } else {
      labels.emplace(key, value);
    }
    if (!own.empty()) labels.emplace(key, std::move(own));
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
  Resources room;
  for (const auto& [resource, amount] : like.allocatable) {
    const ResourceKind kind = kind_of(resource);
    const Amount seen = twin == nullptr ? 0 : amount_of(twin->allocatable, resource);
    if (kind == ResourceKind::storage) {
      room[resource] = amount;
    } else if (kind == ResourceKind::gpu) {
      room[resource] = amount > 0 ? amount_of(type.allocatable, "gpu") : 0;
    } else if (const auto promised = type.allocatable.find(resource); promised != type.allocatable.end()) {
      const Amount short_by =
          listed == nullptr || listed->estimated ? 0 : amount_of(listed->allocatable, resource) - amount;
      Amount own = promised->second;
      if (twin != nullptr && twin->pool == like.pool) {
        own = std::min(own, seen);
      } else if (short_by > 0) {
        own = resource == "pods" ? std::min(own, amount) : own - short_by;
      }
      room[resource] = std::max<Amount>(own, 0);
    } else if (resource == "pods") {
      room[resource] = twin == nullptr ? amount : seen;
    } else if (twin != nullptr && twin->pool == like.pool) {
      room[resource] = std::min(amount, seen);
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
    make_sorted_set(node.taints);
  }
  if (twin != nullptr) {
    for (const auto& [driver, most] : twin->volume_limits) node.volume_limits[driver] = most;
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

}  // namespace stowage
