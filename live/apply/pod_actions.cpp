#include "live/apply/pod_actions.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "live/client/members.hpp"
#include "live/steering/steering.hpp"

namespace stowage {
namespace {

using nlohmann::json;

std::string path_of(const PodView& pod) { return object_path("/api/v1", "pods", pod.name); }

bool is_still_there(const PatientApi& api, const PodView& pod) {
  const ApiReply reply = api.send({.path = path_of(pod)});
  return reply.status != 404 && text_in(member(reply.json(), "metadata"), "uid") == pod.uid;
}

/// A change to a pod that has been replaced is refused as a conflict or as invalid, as are others.
void change(const PatientApi& api, const PodView& pod, const ApiRequest& request) {
  for (int attempt = 0;; ++attempt) {
    const ApiReply reply = api.send(request);
    if (reply.ok() || reply.status == 404 || !is_still_there(api, pod)) return;
    if (reply.status != 409 || attempt == 5)
      throw ApiError(reply.status, fmt::format("{}: {}", reply.request, reply.message()));
  }
}

}  // namespace

EvictionReply evict(const KubeClient& client, const PodView& pod) {
  using Result = EvictionReply::Result;
  const std::size_t slash = pod.name.find('/');
  const json eviction = {
      {"apiVersion", "policy/v1"},
      {"kind", "Eviction"},
      {"metadata", {{"namespace", pod.name.substr(0, slash)}, {"name", pod.name.substr(slash + 1)}}},
      {"deleteOptions", {{"preconditions", {{"uid", pod.uid}}}}}};
  ApiReply reply;
  try {
    reply = client.send(
        {.method = "POST", .path = path_of(pod) + "/eviction", .body = eviction.dump(), .once = true});
  } catch (const ApiError& error) {
    return {Result::unanswered, error.what()};
  }
  if (reply.ok()) return {Result::accepted};
  const std::string message = reply.message();
  const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
  // KubeVirt refuses, and migrates the machine to a new pod.
  if (says("Eviction triggered evacuation") || says("Evacuation in progress")) return {Result::accepted};
  if (says("more than one PodDisruptionBudget"))
    throw Halt(fmt::format("{} cannot be evicted: {}", pod.name, message));
  if (says("denied the request")) return {Result::refused, message};
  if (reply.status == 404) return {Result::gone, message};
  return {reply.status >= 500 ? Result::unanswered : Result::refused, message};
}

void nominate(const PatientApi& api, const PodView& pod, const std::string& node) {
  const json patch = {{"metadata", {{"uid", pod.uid}}}, {"status", {{"nominatedNodeName", node}}}};
  const ApiReply reply = api.send({"PATCH", path_of(pod) + "/status", patch.dump(), merge_patch});
  // Invalid means that it has been replaced, or bound meanwhile.
  if (reply.status != 404 && reply.status != 409 && reply.status != 422) std::ignore = reply.json();
}

void ungate(const PatientApi& api, const PodView& pod, const std::string& mark) {
  json patch = {{"metadata", {{"uid", pod.uid}}}};
  if (!mark.empty()) patch["metadata"]["annotations"][std::string(move_mark)] = mark;
  if (pod.gated)
    patch["spec"]["schedulingGates"] = json::array({{{"$patch", "delete"}, {"name", steering_gate}}});
  change(api, pod, {"PATCH", path_of(pod), patch.dump(), strategic_patch});
}

void patch_pod_metadata(const PatientApi& api, const PodView& pod, json metadata) {
  metadata["uid"] = pod.uid;
  change(api, pod, {"PATCH", path_of(pod), json{{"metadata", metadata}}.dump(), strategic_patch});
}

std::vector<std::string> ungate_all(const PatientApi& api) {
  std::vector<PodView> gated;
  api.persist([&] {
    gated.clear();
    api.client().list(
        "/api/v1/pods?fieldSelector=spec.nodeName%3D",
        [&](json& pod) {
          if (PodView view = view_of(pod); view.gated) gated.push_back(std::move(view));
        },
        [&] { gated.clear(); });
  });
  std::vector<std::string> names;
  for (const PodView& pod : gated) {
    ungate(api, pod);
    names.push_back(pod.name);
  }
  return names;
}

void force_away(const PatientApi& api, const PodView& pod) {
  const json patch = {{"metadata", {{"uid", pod.uid}, {"finalizers", nullptr}}}};
  change(api, pod, {"PATCH", path_of(pod), patch.dump(), merge_patch});
  const json options = {{"gracePeriodSeconds", 0}, {"preconditions", {{"uid", pod.uid}}}};
  change(api, pod, {"DELETE", path_of(pod), options.dump()});
}

}  // namespace stowage
