#include "live/steering/webhook_review.hpp"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "live/steering/admission.hpp"
#include "live/steering/steering.hpp"

namespace stowage::admission {
namespace {

using nlohmann::json;

bool is_listed(const json& pod, const std::string& space, const std::set<std::string>& workloads) {
  const std::string suffix = "-" + pod.value("/metadata/labels/pod-template-hash"_json_pointer, "/");
  const auto listed = [&](const json& owner) {
    if (!owner.value("controller", false)) return false;
    const std::string kind = owner.at("kind");
    const std::string name = owner.at("name");
    if (workloads.contains(fmt::format("{}/{}/{}", space, kind, name))) return true;
    return kind == "ReplicaSet" && name.ends_with(suffix) &&
           workloads.contains(
               fmt::format("{}/Deployment/{}", space, name.substr(0, name.size() - suffix.size())));
  };
  return std::ranges::any_of(pod.value("/metadata/ownerReferences"_json_pointer, json::array()), listed);
}

json addition(const char* path, const json& value) {
  return {{"op", "add"}, {"path", path}, {"value", value}};
}

json patch_for(const json& request, const Orders& orders) {
  const json& pod = request.at("object");
  const std::string space = request.at("namespace");
  const bool probe =
      !orders.marker.empty() && space == orders.space && pod.contains(json::json_pointer(probe_pointer));
  json patch = json::array();
  // The API server refuses a pod that has both a node and a gate.
  if (!pod.value("/spec/nodeName"_json_pointer, "").empty()) return patch;
  if (!probe && !is_listed(pod, space, orders.workloads)) return patch;

  json gates = pod.value("/spec/schedulingGates"_json_pointer, json::array());
  const json ours = {{"name", steering_gate}};
  if (std::ranges::count(gates, ours) == 0) gates.push_back(ours);
  patch.push_back(addition("/spec/schedulingGates", gates));
  if (probe) patch.push_back(addition(probe_pointer, orders.marker));
  return patch;
}

}  // namespace

std::optional<std::string> answer_review(const std::string& review, const Orders& orders) {
  try {
    const json asked = json::parse(review);
    const json& request = asked.at("request");
    json response = {{"uid", request.at("uid").get<std::string>()}, {"allowed", true}};
    if (const json patch = patch_for(request, orders); !patch.empty()) {
      response["patchType"] = "JSONPatch";
      response["patch"] = absl::Base64Escape(patch.dump());
    }
    return json{{"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}, {"response", response}}
        .dump();
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace stowage::admission
