// Adds a node by making a NodeClaim as Karpenter itself would, and removes one by deleting its NodeClaim.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "cluster/node_labels.hpp"
#include "formats/input/quantity.hpp"
#include "live/apply/autoscaler_marks.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/providers/objects.hpp"
#include "live/providers/provider.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr const char* karpenter_api = "/apis/karpenter.sh/v1";
constexpr const char* node_pool_label = "karpenter.sh/nodepool";
constexpr Amount one_node = 1000;

std::string claim_path(const std::string& name) { return object_path(karpenter_api, "nodeclaims", name); }

const json& template_spec(const json& pool) {
  return member(member(member(pool, "spec"), "template"), "spec");
}

Resources amounts_in(const json& quantities, const std::string& object) {
  Resources amounts;
  for (const auto& [resource, value] : quantities.items()) {
    amounts[resource] = parse_amount(value.is_string() ? value.get<std::string>() : value.dump(), resource,
                                     Rounding::kubernetes, {.object = object, .field = resource});
  }
  return amounts;
}

/// The labels that a claim is held to.
Labels choices_of(const NodeOrder& order) {
  Labels labels{{node_pool_label, order.group},
                {"node.kubernetes.io/instance-type", order.instance_type},
                {"karpenter.sh/capacity-type", order.spot ? "spot" : "on-demand"}};
  if (!order.zone.empty()) labels["topology.kubernetes.io/zone"] = order.zone;
  return labels;
}

bool meets(const json& requirement, const std::string& value) {
  const std::string op = text_in(requirement, "operator");
  const json& values = member(requirement, "values");
  if (op == "In" || op == "NotIn")
    return (std::count(values.begin(), values.end(), json(value)) > 0) == (op == "In");
  if (op == "Exists" || op == "DoesNotExist") return op == "Exists";
  const auto own = parse_number<Amount>(value);
  const auto bound = values.empty() ? std::nullopt : parse_number<Amount>(values.front().get<std::string>());
  if (!own || !bound) return false;
  return *own == *bound ? op.ends_with('e') : (*own > *bound) == op.starts_with("Gt");
}

/// Whether the cloud gives that label. Any other must be on the claim, or Karpenter finds the node drifted.
bool is_well_known(const Node& node, const std::string& key) {
  const std::string_view domain = std::string_view(key).substr(0, key.find('/'));
  return source_of(node, key, "") != LabelSource::pool ||
         domain.find("karpenter") != std::string_view::npos ||
         among(domain,
               {"kubernetes.io", "node.kubernetes.io", "topology.kubernetes.io", "eks.amazonaws.com"});
}

void refuse_if_closed(const json& pool, const std::string& name) {
  const auto refuse = [&](std::string_view why) {
    throw ProviderRefusal(fmt::format("the NodePool {} {}", name, why));
  };
  if (pool.is_null()) refuse("does not exist in karpenter.sh/v1");
  if (is_being_deleted(pool)) refuse("is being deleted");
  if (member(pool, "spec").contains("replicas")) refuse("has fixed replicas");
  if (const json& ready = condition_of(pool, "Ready"); text_in(ready, "status") == "False")
    refuse("is not Ready: " + text_in(ready, "message"));
}

void refuse_if_unmet(const json& pool, const NodeRequest& request) {
  Labels labels = choices_of(request.order);
  labels.insert(request.promised.labels.begin(), request.promised.labels.end());
  for (const json& requirement : member(template_spec(pool), "requirements")) {
    const auto label = labels.find(text_in(requirement, "key"));
    if (label != labels.end() && !meets(requirement, label->second)) {
      throw ProviderRefusal(fmt::format("the NodePool {} does not allow {}={}", request.order.group,
                                        label->first, label->second));
    }
  }
}

/// Only Karpenter's own provisioner heeds a pool's limits.
void count_against_limits(const json& pool, const NodeRequest& request, Resources& used) {
  Resources total = used;
  total["nodes"] += one_node;
  Resources capacity = request.capacity;
  capacity.insert(request.promised.allocatable.begin(), request.promised.allocatable.end());
  for (const auto& [resource, amount] : capacity) total[resource] += amount;
  const std::string name = "NodePool " + request.order.group;
  for (const auto& [resource, most] : amounts_in(member(member(pool, "spec"), "limits"), name)) {
    if (total[resource] <= most) continue;
    throw ProviderRefusal(fmt::format("the {} limits {} to {}, and would have {}", name, resource,
                                      describe_amount(resource, most),
                                      describe_amount(resource, total[resource])));
  }
  used = std::move(total);
}

json claim_for(const json& pool, const NodeRequest& request) {
  const NodeOrder& order = request.order;
  const json& given = member(member(member(pool, "spec"), "template"), "metadata");
  json spec = template_spec(pool);
  json labels = member(given, "labels");
  for (json& requirement : spec["requirements"]) {
    requirement.erase("minValues");
    const std::string key = text_in(requirement, "key");
    if (labels.contains(key) || is_well_known(request.promised, key)) continue;
    if (const auto own = request.promised.labels.find(key); own != request.promised.labels.end()) {
      labels[key] = own->second;
    } else if (text_in(requirement, "operator") == "In") {
      labels[key] = requirement.at("values").at(0);
    }
  }
  for (const auto& [key, value] : choices_of(order))
    spec["requirements"].push_back({{"key", key}, {"operator", "In"}, {"values", json::array({value})}});
  const json& node_class = member(spec, "nodeClassRef");
  labels[text_in(node_class, "group") + "/" + lower_case(text_in(node_class, "kind"))] =
      text_in(node_class, "name");
  labels[node_pool_label] = order.group;
  labels[order_mark] = order.key;

  json annotations = member(given, "annotations");
  for (const char* key : {"karpenter.sh/nodepool-hash", "karpenter.sh/nodepool-hash-version"}) {
    if (const std::string value = annotation_of(pool, key); !value.empty()) annotations[key] = value;
  }
  // Karpenter copies them to the node as that registers, so there is no moment in which to consolidate it.
  add_marks(annotations);
  const json owner = {{"apiVersion", "karpenter.sh/v1"},
                      {"kind", "NodePool"},
                      {"name", order.group},
                      {"uid", metadata_text(pool, "uid")},
                      {"blockOwnerDeletion", true}};
  return {{"apiVersion", "karpenter.sh/v1"},
          {"kind", "NodeClaim"},
          {"metadata",
           {{"name", order.key},
            {"labels", labels},
            {"annotations", annotations},
            {"ownerReferences", json::array({owner})}}},
          {"spec", spec}};
}

class Karpenter final : public Provider {
 public:
  explicit Karpenter(const PatientApi& api) : api_(api) {}

  std::string name() const override { return "karpenter"; }

  void assign(std::span<NodeRequest> requests, const Snapshot& /*snapshot*/) override {
    require_rights();
    std::set<std::string> keys;
    for (const NodeRequest& request : requests) keys.insert(request.order.key);
    std::map<std::string, std::pair<json, Resources>> pools;
    for (NodeRequest& request : requests) {
      std::string& group = request.order.group;
      try {
        const auto label = request.promised.labels.find(node_pool_label);
        if (label == request.promised.labels.end())
          throw ProviderRefusal(
              fmt::format("it is to be like {}, which is in no NodePool", request.promised.like));
        group = label->second;
        if (!pools.contains(group)) pools[group] = {pool_named(group), capacity_in(group, keys)};
        auto& [pool, used] = pools[group];
        refuse_if_unmet(pool, request);
        count_against_limits(pool, request, used);
      } catch (const ProviderRefusal& refusal) {
        request.obstacle = refusal.what();
      }
    }
  }

  std::string add(const NodeRequest& request) override {
    const json claim = claim_for(pool_named(request.order.group), request);
    const ApiReply reply = api_.send({"POST", std::string(karpenter_api) + "/nodeclaims", claim.dump()});
    if (!reply.ok() && reply.status != 409)
      throw ProviderRefusal("its NodeClaim was refused: " + reply.message());
    return "";
  }

  Delivery follow(const NodeOrder& order) override {
    const json claim = fetch_object(api_, claim_path(order.key));
    Delivery delivery{text_in(member(claim, "status"), "nodeName")};
    if (claim.is_null() || is_being_deleted(claim)) {
      delivery.failure = fmt::format(
          "its NodeClaim {} was deleted, which Karpenter does when there is no capacity or the node does not "
          "register",
          order.key);
      return delivery;
    }
    for (const char* stage : {"Initialized", "Registered", "Launched"}) {
      const json& condition = condition_of(claim, stage);
      if (text_in(condition, "status") == "True") continue;
      const std::string message = text_in(condition, "message");
      delivery.awaited =
          fmt::format("its NodeClaim is not {}{}", stage, message.empty() ? "" : ": " + message);
    }
    return delivery;
  }

  void keep(const NodeOrder& order) override {
    const json claim = fetch_object(api_, claim_path(order.key));
    const json annotations = unmarked_annotations(claim);
    if (annotations.is_null()) return;
    const json patch = {{"metadata", {{"annotations", annotations}}}};
    const ApiReply reply = api_.send({"PATCH", claim_path(order.key), patch.dump(), merge_patch});
    if (reply.status != 404) reply.json();
  }

  void give_back(const NodeOrder& order, const json& /*node*/) override {
    delete_claim(fetch_object(api_, claim_path(order.key)));
  }

  void check_removal(const json& node) override {
    require_rights();
    claim_of(node);
  }

  void remove(const json& node) override { delete_claim(claim_of(node)); }

 private:
  void require_rights() {
    if (has_rights_) return;
    require_provider_rights(api_, "karpenter.sh", "nodeclaims", {"get", "list", "create", "patch", "delete"});
    require_provider_rights(api_, "karpenter.sh", "nodepools", {"get"});
    has_rights_ = true;
  }

  json pool_named(const std::string& name) const {
    json pool = fetch_object(api_, object_path(karpenter_api, "nodepools", name));
    refuse_if_closed(pool, name);
    return pool;
  }

  /// Of the pool's claims, but for those of these names.
  Resources capacity_in(const std::string& pool, const std::set<std::string>& others) const {
    Resources used;
    for (const json& claim :
         fetch_objects(api_, fmt::format("{}/nodeclaims?labelSelector={}", karpenter_api,
                                         url_escaped(fmt::format("{}={}", node_pool_label, pool))))) {
      const std::string name = metadata_text(claim, "name");
      if (others.contains(name) || is_being_deleted(claim)) continue;
      used["nodes"] += one_node;
      for (const auto& [resource, amount] :
           amounts_in(member(member(claim, "status"), "capacity"), "NodeClaim " + name))
        used[resource] += amount;
    }
    return used;
  }

  json claim_of(const json& node) const {
    for (const json& owner : member(member(node, "metadata"), "ownerReferences")) {
      if (text_in(owner, "kind") != "NodeClaim") continue;
      json claim = fetch_object(api_, claim_path(text_in(owner, "name")));
      const std::string id = text_in(member(claim, "status"), "providerID");
      if (id.empty() || id != provider_id_of(node)) continue;
      const std::string pool = label_text(claim, node_pool_label);
      if (!pool.empty() && member(fetch_object(api_, object_path(karpenter_api, "nodepools", pool)), "spec")
                               .contains("replicas"))
        throw ProviderRefusal(fmt::format("the NodePool {} has fixed replicas, and would replace it", pool));
      return claim;
    }
    throw ProviderRefusal("it has no NodeClaim with its providerID");
  }

  void delete_claim(const json& claim) const {
    if (claim.is_null() || is_being_deleted(claim)) return;
    const json options = {{"preconditions", {{"uid", metadata_text(claim, "uid")}}}};
    const ApiReply reply = api_.send({"DELETE", claim_path(metadata_text(claim, "name")), options.dump()});
    if (!reply.ok() && reply.status != 404)
      throw ProviderRefusal("its NodeClaim could not be deleted: " + reply.message());
  }

  const PatientApi& api_;
  bool has_rights_ = false;
};

}  // namespace

std::unique_ptr<Provider> make_karpenter(const PatientApi& api) { return std::make_unique<Karpenter>(api); }

}  // namespace stowage
