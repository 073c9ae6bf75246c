#include "tests/live/rig/objects.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace stowage::testing {
namespace {

using nlohmann::json;

constexpr const char* host_label = "kubernetes.io/hostname";
constexpr const char* zone_label = "topology.kubernetes.io/zone";

json selector_of(const std::string& app) { return {{"matchLabels", {{"app", app}}}}; }

json shop_object(const char* version, const char* kind, const std::string& name, const json& spec) {
  return {{"apiVersion", version},
          {"kind", kind},
          {"metadata", {{"name", name}, {"namespace", "shop"}}},
          {"spec", spec}};
}

json template_of(const RigApp& app) {
  json pod;
  pod["metadata"] = {{"labels", {{"app", app.name}}},
                     {"annotations",
                      {{"fake-kubelet/start-seconds", std::to_string(app.start_seconds)},
                       {"fake-kubelet/stop-seconds", std::to_string(app.stop_seconds)}}}};
  const json requests = {{"cpu", fmt::format("{}m", app.millicores)}, {"memory", "256Mi"}};
  pod["spec"]["containers"][0] = {
      {"name", "main"}, {"image", "app"}, {"resources", {{"requests", requests}}}};
  if (!app.ready_by_itself) pod["metadata"]["annotations"]["fake-kubelet/ready"] = "false";
  if (app.one_a_node) {
    pod["spec"]["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"][0] = {
        {"labelSelector", selector_of(app.name)}, {"topologyKey", host_label}};
  }
  if (app.spread_over_zones) {
    pod["spec"]["topologySpreadConstraints"][0] = {{"labelSelector", selector_of(app.name)},
                                                   {"topologyKey", zone_label},
                                                   {"maxSkew", 1},
                                                   {"whenUnsatisfiable", "DoNotSchedule"}};
  }
  return pod;
}

json workload_object(const char* kind, const RigApp& app) {
  return shop_object(
      "apps/v1", kind, app.name,
      {{"replicas", app.replicas}, {"selector", selector_of(app.name)}, {"template", template_of(app)}});
}

}  // namespace

json node_object(const std::string& name, int cores, const std::string& zone) {
  const json room = {
      {"cpu", std::to_string(cores)}, {"memory", fmt::format("{}Gi", 4 * cores)}, {"pods", "110"}};
  const json ready = {{"type", "Ready"}, {"status", "True"}};
  return {{"apiVersion", "v1"},
          {"kind", "Node"},
          {"metadata", {{"name", name}, {"labels", {{host_label, name}, {zone_label, zone}}}}},
          {"status", {{"capacity", room}, {"allocatable", room}, {"conditions", json::array({ready})}}}};
}

json deployment_object(const RigApp& app) { return workload_object("Deployment", app); }

json stateful_set_object(const RigApp& app) {
  json set = workload_object("StatefulSet", app);
  set["spec"]["serviceName"] = app.name;
  return set;
}

json job_object(const RigApp& app) {
  json pod = template_of(app);
  pod["spec"]["restartPolicy"] = "Never";
  return shop_object("batch/v1", "Job", app.name, {{"template", pod}});
}

json service_object(const std::string& app) {
  return shop_object("v1", "Service", app,
                     {{"selector", {{"app", app}}}, {"ports", json::array({{{"port", 80}}})}});
}

json budget_object(const std::string& app, int max_unavailable) {
  return shop_object("policy/v1", "PodDisruptionBudget", app,
                     {{"selector", selector_of(app)}, {"maxUnavailable", max_unavailable}});
}

json pod_object(const RigApp& app, const std::string& node) {
  json pod = shop_object("v1", "Pod", app.name, json::object());
  pod.merge_patch(template_of(app));
  if (!node.empty()) pod["spec"]["nodeName"] = node;
  return pod;
}

std::string collection_of(const json& object) {
  const std::string version = object.at("apiVersion");
  const std::string space = text_at(object, "/metadata/namespace");
  std::string kind = object.at("kind");
  std::ranges::transform(kind, kind.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return fmt::format("/{}/{}{}{}/{}s", version == "v1" ? "api" : "apis", version,
                     space.empty() ? "" : "/namespaces/", space, kind);
}

std::string pod_path(const std::string& name) { return fmt::format("{}/{}", shop_pods, name); }

std::string deployment_path(const std::string& name) {
  return "/apis/apps/v1/namespaces/shop/deployments/" + name;
}

std::string name_of(const json& object) { return object.at("metadata").at("name"); }

std::string text_at(const json& object, const std::string& pointer) {
  const json::json_pointer place(pointer);
  return object.contains(place) && object.at(place).is_string() ? object.at(place).get<std::string>() : "";
}

std::vector<std::string> gates_of(const json& pod) {
  std::vector<std::string> names;
  for (const json& gate : pod.at("spec").value("schedulingGates", json::array()))
    names.push_back(gate.at("name"));
  return names;
}

bool is_serving(const json& pod) {
  const auto ready = [](const json& each) {
    return each.at("type") == "Ready" && each.at("status") == "True";
  };
  return !pod.at("metadata").contains("deletionTimestamp") &&
         std::ranges::any_of(pod.at("status").value("conditions", json::array()), ready);
}

}  // namespace stowage::testing
