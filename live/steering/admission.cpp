#include "live/steering/admission.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "live/client/url.hpp"
#include "live/random_token.hpp"

namespace stowage::admission {
namespace {

using nlohmann::json;
using namespace std::chrono_literals;

constexpr const char* group = "admissionregistration.k8s.io";
constexpr auto probe_patience = 30s;
constexpr int failed_dependency = 424;

// Each replica of the API server loads admission configuration by itself.
constexpr int agreeing_probes = 3;

std::string api_version_of(const Resource& resource) {
  return resource.group.empty() ? resource.version : resource.group + "/" + resource.version;
}

std::string path_of(const Resource& resource) {
  return fmt::format("/{}/{}/{}{}/{}", resource.group.empty() ? "api" : "apis", api_version_of(resource),
                     resource.space.empty() ? "" : "namespaces/" + url_escaped(resource.space) + "/",
                     resource.plural, object_name);
}

/// It passes the restricted Pod Security level, and quotas that want limits.
json probe_pod() {
  json pod = json::parse(R"({
    "apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "stowage-probe-"},
    "spec": {
      "automountServiceAccountToken": false,
      "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
      "containers": [{
        "name": "probe", "image": "stowage-probe",
        "resources": {"limits": {"cpu": "10m", "memory": "16Mi"}},
        "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}})");
  pod["metadata"]["annotations"][probe_annotation] = "";
  return pod;
}

/// A namespace that was just made has no service account yet.
bool too_early(const ApiReply& reply) {
  return reply.status == 403 &&
         reply.message().find("serviceaccount \"default\" not found") != std::string::npos;
}

bool probes_show(const KubeClient& client, const std::string& space, const std::string& marker,
                 std::chrono::seconds patience) {
  const ApiRequest probe{"POST", fmt::format("/api/v1/namespaces/{}/pods?dryRun=All", url_escaped(space)),
                         probe_pod().dump()};
  const auto give_up = std::chrono::steady_clock::now() + patience;
  for (int agreeing = 0;; std::this_thread::sleep_for(50ms)) {
    const ApiReply reply = client.send(probe);
    const bool late = std::chrono::steady_clock::now() > give_up;
    if (too_early(reply) && !late) continue;
    const bool agrees = reply.json().value(json::json_pointer(probe_pointer), "") == marker;
    agreeing = agrees ? agreeing + 1 : 0;
    if (agreeing == agreeing_probes || (late && !agrees)) return agrees;
  }
}

}  // namespace

Resource webhook_resource() {
  return {"v1", "mutatingwebhookconfigurations", "MutatingWebhookConfiguration"};
}

Resource service_resource(const std::string& space) { return {"v1", "services", "Service", "", space}; }

std::vector<Resource> policy_resources(const KubeClient& client) {
  for (const char* version : {"v1", "v1beta1", "v1alpha1"}) {
    const ApiReply reply = client.send({.path = fmt::format("/apis/{}/{}", group, version)});
    if (reply.status == 404) continue;
    const Resource policy{version, "mutatingadmissionpolicies", "MutatingAdmissionPolicy"};
    const auto is_policy = [&](const json& served) { return served.value("name", "") == policy.plural; };
    if (std::ranges::any_of(reply.json().value("resources", json::array()), is_policy))
      return {{version, "mutatingadmissionpolicybindings", "MutatingAdmissionPolicyBinding"}, policy};
  }
  return {};
}

bool permitted(const KubeClient& client, const Resource& resource) {
  return std::ranges::all_of(std::array{"create", "patch", "delete"}, [&](const char* verb) {
    json review = {{"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SelfSubjectAccessReview"}};
    review["spec"]["resourceAttributes"] = {{"group", resource.group},
                                            {"namespace", resource.space},
                                            {"resource", resource.plural},
                                            {"name", object_name},
                                            {"verb", verb}};
    return client.send({"POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review.dump()})
        .json()
        .value("/status/allowed"_json_pointer, false);
  });
}

// Server-side apply has the name in its path, so RBAC can hold even a creation to that name.
void put(const KubeClient& client, const Resource& resource, json fields) {
  fields["apiVersion"] = api_version_of(resource);
  fields["kind"] = resource.kind;
  fields["metadata"]["name"] = object_name;
  fields["metadata"]["labels"] = {{"app.kubernetes.io/managed-by", "stowage"}};
  client
      .send({"PATCH", path_of(resource) + "?fieldManager=stowage&force=true", fields.dump(),
             "application/apply-patch+yaml"})
      .json();
}

bool erase(const KubeClient& client, const Resource& resource) {
  const ApiReply reply = client.send({"DELETE", path_of(resource)});
  if (reply.status != 404) reply.json();
  return reply.ok();
}

bool erase_any(const KubeClient& client, const std::vector<Resource>& resources, const std::string& space) {
  bool found = false;
  for (const Resource& resource : resources) {
    if (permitted(client, resource)) found = erase(client, resource) || found;
  }
  try {
    await_no_gating(client, space);
  } catch (const ApiError& error) {
    // With nothing found, the probe only covers a call that failed half way, and it may be refused.
    if (found || (error.status() != 403 && error.status() != 404)) throw;
  }
  return found;
}

json pod_rules() {
  return json::parse(
      R"([{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}])");
}

json namespace_selector(const std::set<std::string>& workloads, const std::string& space) {
  std::set<std::string> spaces{space};
  for (const std::string& workload : workloads) spaces.insert(workload.substr(0, workload.find('/')));
  json selector;
  selector["matchExpressions"][0] = {
      {"key", "kubernetes.io/metadata.name"}, {"operator", "In"}, {"values", spaces}};
  return selector;
}

void put_in_force(const KubeClient& client, const std::string& space,
                  const std::function<void(const std::string&)>& install, const std::string& advice) {
  // Admission can miss a change that is made while the API server starts, so it is made twice if need be.
  for (const auto patience : {probe_patience / 3, probe_patience * 2 / 3}) {
    const std::string marker = random_token(32);
    install(marker);
    if (probes_show(client, space, marker, patience)) return;
  }
  throw ApiError(failed_dependency,
                 fmt::format("admission did not gate a trial pod within {} s: {}, or use --no-steering",
                             probe_patience.count(), advice));
}

void await_no_gating(const KubeClient& client, const std::string& space) {
  if (probes_show(client, space, "", probe_patience)) return;
  throw ApiError(failed_dependency, fmt::format("admission still gates a trial pod {} s after {} was removed",
                                                probe_patience.count(), object_name));
}

}  // namespace stowage::admission
