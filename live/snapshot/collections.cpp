#include "live/snapshot/collections.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/deployment.hpp"
#include "formats/kubernetes/start_first.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/connection.hpp"
#include "live/snapshot/allow_list.hpp"

namespace stowage {
namespace {

constexpr std::string_view karpenter_group = "karpenter.sh";

// The listings are not of one instant, so each comes before those that its objects refer to.
constexpr auto all_collections = std::to_array<Collection>(
    {{ObjectKind::pod, "", "pods"},
     {ObjectKind::node, "", "nodes"},
     {ObjectKind::budget, "policy", "poddisruptionbudgets"},
     {ObjectKind::claim, "", "persistentvolumeclaims", "pods with claims are held"},
     {ObjectKind::volume, "", "persistentvolumes", "pods with claims are held"},
     {ObjectKind::space, "", "namespaces", "pod affinity by a namespace's labels takes its strictest case"},
     {ObjectKind::csi_node, "storage.k8s.io", "csinodes", "the number of volumes on a node is not limited"},
     {ObjectKind::other, "apps", "replicasets", "a pod that was resized in place may go unnoticed",
      "ReplicaSet"},
     {ObjectKind::other, "apps", "statefulsets", "a StatefulSet's missing last pod goes unnoticed",
      "StatefulSet"},
     {ObjectKind::other, "apps", "daemonsets", "only their pods tell what a new node would run", "DaemonSet"},
     {ObjectKind::other, "apps", "deployments", none_starts_first, "Deployment"},
     {ObjectKind::other, "", "services", none_starts_first, "Service"},
     {ObjectKind::other, "", "resourcequotas", none_starts_first, "ResourceQuota"},
     {ObjectKind::other, "autoscaling", "horizontalpodautoscalers", "no room is kept for them to scale",
      "HorizontalPodAutoscaler"},
     {ObjectKind::other, "resource.k8s.io", "resourceclaims", "claimed GPUs look idle", "ResourceClaim"},
     {ObjectKind::other, "resource.k8s.io", "resourceslices", "GPUs that pods claim are not priced",
      "ResourceSlice"},
     {ObjectKind::other, karpenter_group, "nodepools", "their limits are not known", "NodePool"}});

constexpr Collection limit_ranges{ObjectKind::other, "", "limitranges", "advised sizes are not held to them",
                                  "LimitRange"};

/// Before Kubernetes 1.34, devices were served under this version, and so were NodePools before
/// Karpenter 1.0.
constexpr std::string_view earlier_version = "v1beta1";

void list_in_served_version(Collection collection, const std::function<void(const Collection&)>& list) {
  try {
    return list(collection);
  } catch (const ApiError& error) {
    if (error.status() != 404 || (collection.group != "resource.k8s.io" &&
                                  collection.group != karpenter_group && collection.version != "v2"))
      throw;
  }
  collection.version = collection.version == "v2" ? "v1" : earlier_version;
  list(collection);
}

/// A Deployment keeps ten old ReplicaSets. One that is no Deployment's matters even so, as it may adopt pods.
bool is_idle(std::string_view kind, const nlohmann::json& spec) {
  if (member(spec, "replicas") != 0) return false;
  return kind == "StatefulSet" ||
         (kind == "ReplicaSet" &&
          member(member(spec, "selector"), "matchLabels").contains(template_hash_label));
}

}  // namespace

std::string Collection::api_version() const {
  return group.empty() ? "v1" : fmt::format("{}/{}", group, version);
}

std::string Collection::path(std::string_view space) const {
  return fmt::format("/{}/{}/{}{}", group.empty() ? "api" : "apis", api_version(),
                     space.empty() ? "" : "namespaces/" + url_escaped(space) + "/", resource);
}

std::string Collection::item_for(nlohmann::json& object) const {
  const bool is_extra = kind == ObjectKind::other;
  if (is_idle(other_kind, member(object, "spec"))) return "";
  const std::string name(is_extra ? other_kind : name_of(kind));
  trim_object(name, object);
  object["apiVersion"] = api_version();
  object["kind"] = name;
  return object.dump();
}

std::string Collection::empty_list() const {
  if (kind == ObjectKind::other && other_kind != limit_ranges.other_kind) return "";
  return fmt::format(R"({{"apiVersion":"{}","items":[],"kind":"{}List"}})", api_version(),
                     kind == ObjectKind::other ? other_kind : name_of(kind));
}

std::span<const Collection> snapshot_collections() { return all_collections; }

std::vector<Collection> collections_of_a_file() {
  std::vector<Collection> collections(all_collections.begin(), all_collections.end());
  // Only this version says plainly what an autoscaler scales on.
  std::ranges::find(collections, "autoscaling", &Collection::group)->version = "v2";
  collections.push_back(limit_ranges);
  collections.push_back({ObjectKind::other, "batch", "cronjobs", "their templates are not known", "CronJob"});
  return collections;
}

void list_if_served(Collection collection, const std::function<void(const Collection&)>& list,
                    const std::function<void(const std::string&)>& warn) {
  try {
    list_in_served_version(collection, list);
  } catch (const ApiError& error) {
    const bool forbidden = error.status() == 403;
    const std::string name =
        fmt::format("{}{}{}", collection.resource, collection.group.empty() ? "" : ".", collection.group);
    // A conversion webhook that is down makes the server fail for this kind alone.
    if (collection.group == karpenter_group && error.status() >= 500)
      return warn(fmt::format("Listing {} failed, so {}: {}", name, collection.without, error.what()));
    if (collection.without.empty() && forbidden)
      throw ApiError(403, fmt::format("{}. {}", error.what(), needed_right(name)));
    if (collection.without.empty() || (!forbidden && error.status() != 404)) throw;
    if (!forbidden && collection.kind == ObjectKind::other) return;
    // A cluster that has no Karpenter forbids this too. Where it matters, --catalog says what is missing.
    if (collection.group == karpenter_group) return;
    // The roles of release 0.1 lack these, which matter only to new nodes and new sizes.
    if (among(collection.other_kind, {"DaemonSet", "LimitRange", "CronJob"})) return;
    warn(fmt::format("Listing {} is {}, so {}.{}", name, forbidden ? "forbidden" : "not served",
                     collection.without, forbidden ? " " + needed_right(name) : ""));
  }
}

std::string needed_right(std::string_view resource) {
  return fmt::format("It needs a ClusterRole with the verb list on {}, as in deploy/rbac-snapshot.yaml.",
                     resource);
}

}  // namespace stowage
