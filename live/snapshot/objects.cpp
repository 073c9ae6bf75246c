#include "live/snapshot/objects.hpp"

#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "live/client/members.hpp"
#include "live/snapshot/allow_list.hpp"

namespace stowage {
namespace {

using nlohmann::json;
using Adjust = std::function<void(std::string_view, json&)>;

struct Collection {
  ObjectKind kind;
  std::string_view group;
  std::string_view resource;
  std::string_view without;     ///< What follows from its absence. Empty when a snapshot must have it.
  std::string_view other_kind;  ///< Its name, when the kind is `other`. Such a one need not be served.
  std::string_view version = "v1";

  std::string api_version() const { return group.empty() ? "v1" : fmt::format("{}/{}", group, version); }
  std::string path() const {
    return fmt::format("/{}/{}/{}", group.empty() ? "api" : "apis", api_version(), resource);
  }
  std::string full_name() const { return fmt::format("{}{}{}", resource, group.empty() ? "" : ".", group); }
};

// The listings are not of one instant, so each comes before those that its objects refer to.
constexpr auto collections = std::to_array<Collection>(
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
     {ObjectKind::other, "resource.k8s.io", "resourceclaims", "claimed GPUs look idle", "ResourceClaim"},
     {ObjectKind::other, "resource.k8s.io", "resourceslices", "GPUs that pods claim are not priced",
      "ResourceSlice"}});

/// Before Kubernetes 1.34, devices were served under this version.
constexpr std::string_view earlier_device_version = "v1beta1";

std::size_t add_collection(const KubeClient& client, const Collection& collection, const Adjust& adjust,
                           SnapshotDraft& draft) {
  const bool is_extra = collection.kind == ObjectKind::other;
  const std::string kind(is_extra ? collection.other_kind : name_of(collection.kind));
  const std::string api_version = collection.api_version();
  std::size_t count = 0;
  const auto add = [&](json& object) {
    // A Deployment keeps ten old ReplicaSets.
    if (is_extra && member(member(object, "spec"), "replicas") == 0) return;
    if (adjust) adjust(kind, object);
    trim_object(kind, object);
    object["apiVersion"] = api_version;
    object["kind"] = kind;
    draft.add(object.dump());
    ++count;
  };
  client.list(collection.path(), add, [&] {
    draft.roll_back();
    count = 0;
  });
  // This tells the reader that there are none, and not that they were left out.
  if (count == 0 && !is_extra)
    draft.add(json{{"apiVersion", api_version}, {"kind", kind + "List"}, {"items", json::array()}}.dump());
  draft.commit();
  return count;
}

std::size_t add_in_served_version(const KubeClient& client, Collection collection, const Adjust& adjust,
                                  SnapshotDraft& draft) {
  try {
    return add_collection(client, collection, adjust, draft);
  } catch (const ApiError& error) {
    if (error.status() != 404 || collection.group != "resource.k8s.io") throw;
  }
  draft.roll_back();
  collection.version = earlier_device_version;
  return add_collection(client, collection, adjust, draft);
}

}  // namespace

std::string needed_right(std::string_view resource) {
  return fmt::format("It needs a ClusterRole with the verb list on {}, as in deploy/rbac-snapshot.yaml.",
                     resource);
}

std::map<ObjectKind, std::size_t> add_objects(const KubeClient& client, const Adjust& adjust,
                                              SnapshotDraft& draft) {
  std::map<ObjectKind, std::size_t> counts;
  for (const Collection& collection : collections) {
    try {
      counts[collection.kind] += add_in_served_version(client, collection, adjust, draft);
    } catch (const ApiError& error) {
      const bool forbidden = error.status() == 403;
      const std::string name = collection.full_name();
      if (collection.without.empty() && forbidden)
        throw ApiError(403, fmt::format("{}. {}", error.what(), needed_right(name)));
      if (collection.without.empty() || (!forbidden && error.status() != 404)) throw;
      draft.roll_back();
      if (!forbidden && collection.kind == ObjectKind::other) continue;
      draft.warn(fmt::format("Listing {} is {}, so {}.{}", name, forbidden ? "forbidden" : "not served",
                             collection.without, forbidden ? " " + needed_right(name) : ""));
    }
  }
  return counts;
}

}  // namespace stowage
