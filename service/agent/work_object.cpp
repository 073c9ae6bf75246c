#include "service/agent/work_object.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "live/apply/creations.hpp"
#include "live/apply/patient_api.hpp"
#include "live/apply/plan_progress.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr std::string_view apps = "/apis/apps/v1";

const std::map<std::string, std::pair<std::string_view, std::string_view>> collections = {
    {"Deployment", {apps, "deployments"}},
    {"ReplicaSet", {apps, "replicasets"}},
    {"StatefulSet", {apps, "statefulsets"}},
    {"Job", {"/apis/batch/v1", "jobs"}},
    {"Pod", {"/api/v1", "pods"}}};

/// Every pod of the object has its template's labels, and so those of the selector that are plain.
std::string pod_selector_of(const json& object) {
  const json& spec = member(object, "spec");
  const json& plain = member(member(spec, "selector"), "matchLabels");
  const json& labels = plain.empty() ? member(member(member(spec, "template"), "metadata"), "labels") : plain;
  std::vector<std::string> terms;
  for (const auto& [key, value] : labels.items()) terms.push_back(key + "=" + value.get<std::string>());
  return fmt::to_string(fmt::join(terms, ","));
}

void require_done(const ApiReply& reply) {
  if (!reply.ok() && reply.status != 404) std::ignore = reply.json();
}

}  // namespace

WorkObject::WorkObject(const KubeClient& client, const AgentTask& job) : client_(client), job_(job) {
  const json manifest = json::parse(job.creation().manifest);
  const auto found = collections.find(text_in(manifest, "kind"));
  if (found == collections.end()) return;
  const auto& [group, resource] = found->second;
  scales_ = group == apps;
  path_ = object_path(group, resource,
                      job.creation().pod.space + "/" + text_in(member(manifest, "metadata"), "name"));
  if (const ApiReply reply = client.send({.path = path_}); reply.status != 404) live_ = reply.json();
}

bool WorkObject::is_own() const { return annotation_of(live_, assignment_mark) == job_.mark; }

bool WorkObject::is_begun() const {
  if (is_own()) return true;
  if (!scales_ || live_.is_null()) return false;
  // A later scale-up overwrites the annotation, but only after the service has been told of this one.
  return job_.started || annotation_of(live_, creation_mark) == PlanProgress(job_.plan).id();
}

std::vector<json> WorkObject::pods() const {
  if (text_in(live_, "kind") == "Pod") return std::vector<json>(1, live_);
  std::vector<json> pods;
  client_.list(
      fmt::format("/api/v1/namespaces/{}/pods?labelSelector={}", url_escaped(job_.creation().pod.space),
                  url_escaped(pod_selector_of(live_))),
      [&](json& pod) { pods.push_back(std::move(pod)); }, [&] { pods.clear(); });
  std::ranges::stable_sort(pods, std::greater{}, [](const json& pod) {
    return text_in(member(pod, "metadata"), "creationTimestamp");
  });
  return pods;
}

void WorkObject::remove() const {
  const json options = {{"propagationPolicy", "Background"},
                        {"preconditions", {{"uid", text_in(member(live_, "metadata"), "uid")}}}};
  require_done(client_.send({"DELETE", path_, options.dump()}));
}

void WorkObject::restore_time_to_live() const {
  if (job_.time_to_live.is_null() || !is_own()) return;
  const json patch = {{"metadata", {{"uid", text_in(member(live_, "metadata"), "uid")}}},
                      {"spec", {{"ttlSecondsAfterFinished", job_.time_to_live}}}};
  require_done(client_.send({"PATCH", path_, patch.dump(), merge_patch}));
}

}  // namespace stowage
