#include "live/apply/creations.hpp"

#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/job.hpp"
#include "live/client/members.hpp"
#include "live/steering/steering.hpp"

namespace stowage {
namespace {

using nlohmann::json;

struct Endpoint {
  std::string_view group;
  std::string_view resource;
  const char* count;  ///< The field of its spec that says how many pods run. Null for a Pod.
};

/// Only these, whatever a plan file says.
const std::map<std::string, Endpoint> endpoints = {
    {"Deployment", {"/apis/apps/v1", "deployments", "replicas"}},
    {"ReplicaSet", {"/apis/apps/v1", "replicasets", "replicas"}},
    {"StatefulSet", {"/apis/apps/v1", "statefulsets", "replicas"}},
    {"Job", {"/apis/batch/v1", "jobs", "parallelism"}},
    {"Pod", {"/api/v1", "pods", nullptr}}};

/// A listed job may say "gpu" or "storage", for which the plan has the cluster's own name.
void use_the_clusters_names(json& container, const Resources& planned) {
  for (const auto& [resource, amount] : planned) {
    const char* plain = kind_of(resource) == ResourceKind::gpu ? "gpu" : "storage";
    const json quantity = member(member(member(container, "resources"), "requests"), plain);
    if (kind_of(resource) != kind_of(plain) || resource == plain || quantity.is_null()) continue;
    json& resources = container["resources"];
    resources["requests"].erase(plain);
    resources["requests"][resource] = quantity;
    if (kind_of(resource) == ResourceKind::gpu) resources["limits"][resource] = quantity;
  }
}

/// Later snapshots know a pod's queue, partition and group only by its labels.
json as_placed(json object, const Creation& creation, const Endpoint& endpoint, bool gated) {
  object["metadata"]["namespace"] = creation.pod.space;
  json& pod = endpoint.count == nullptr ? object : object["spec"]["template"];
  for (const auto& [key, value] : creation.pod.labels) {
    if (key.starts_with("stowage/")) pod["metadata"]["labels"][key] = value;
  }
  for (json& container : pod["spec"]["containers"]) use_the_clusters_names(container, creation.pod.requests);
  if (endpoint.count != nullptr) object["spec"][endpoint.count] = creation.names.size();
  if (creation.pod.labels.contains(divided_label) && member(object, "spec").contains("completions"))
    object["spec"]["completions"] = creation.names.size();
  if (endpoint.count == nullptr && gated) pod["spec"]["schedulingGates"].push_back({{"name", steering_gate}});
  return object;
}

struct Attempt {
  bool done_before = false;
  std::string problem;
};

Attempt attempt(const PatientApi& api, const Creation& creation, const std::string& plan_id, bool gated,
                std::string_view query) {
  if (creation.manifest.empty()) return {.problem = "it has no manifest; give the job an image"};
  const json manifest = json::parse(creation.manifest, nullptr, false);
  const auto endpoint = endpoints.find(text_in(manifest, "kind"));
  if (endpoint == endpoints.end())
    return {.problem = "its manifest is no Deployment, ReplicaSet, StatefulSet, Job or Pod"};

  const std::string path =
      object_path(endpoint->second.group, endpoint->second.resource,
                  creation.pod.space + "/" + text_in(member(manifest, "metadata"), "name"));

  Attempt result;
  // The object is looked at again after any failure, as a request may take effect without an answer.
  api.persist([&] {
    ApiReply reply = api.client().send({.path = path});
    if (reply.status == 404) {
      json object = as_placed(manifest, creation, endpoint->second, gated);
      object["metadata"]["annotations"][creation_mark] = plan_id;
      reply = api.client().send(
          {"POST", fmt::format("{}{}", path.substr(0, path.rfind('/')), query), object.dump()});
    } else if (reply.ok()) {
      const json live = reply.json();
      result.done_before = annotation_of(live, creation_mark) == plan_id;
      if (!result.done_before && endpoint->second.group != "/apis/apps/v1")
        result.problem = "it exists already";
      if (result.done_before || !result.problem.empty()) return;
      const json patch = {
          {"metadata",
           {{"resourceVersion", live["metadata"]["resourceVersion"]},
            {"annotations", {{creation_mark, plan_id}}}}},
          {"spec", {{"replicas", live["spec"].value("replicas", 1) + creation.names.size()}}}};
      reply = api.client().send({"PATCH", fmt::format("{}{}", path, query), patch.dump(), merge_patch});
    }
    if (reply.status >= 500 || reply.status == 409) throw ApiError(503, reply.message());
    if (!reply.ok()) result.problem = reply.message();
  });
  return result;
}

}  // namespace

std::string obstacle_to_creating(const PatientApi& api, const Creation& creation,
                                 const std::string& plan_id) {
  const Attempt result = attempt(api, creation, plan_id, false, "?dryRun=All");
  return result.done_before ? "this plan has created it already" : result.problem;
}

void create_work(const PatientApi& api, const Creation& creation, const std::string& plan_id, bool gated) {
  const Attempt result = attempt(api, creation, plan_id, gated, "");
  if (!result.problem.empty())
    throw Halt(fmt::format("{} cannot be created: {}", creation.job, result.problem));
}

}  // namespace stowage
