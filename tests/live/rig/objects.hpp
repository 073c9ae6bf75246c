#pragma once

#include <array>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

// Small Kubernetes objects for the rig. Those that have a namespace are in "shop".
namespace stowage::testing {

inline constexpr const char* shop_pods = "/api/v1/namespaces/shop/pods";
inline constexpr const char* shop_budgets = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets";
inline constexpr const char* shop_services = "/api/v1/namespaces/shop/services";
inline constexpr const char* shop_slices = "/apis/discovery.k8s.io/v1/namespaces/shop/endpointslices";
inline constexpr const char* lease_path =
    "/apis/coordination.k8s.io/v1/namespaces/stowage/leases/stowage-apply";
inline constexpr std::array admission_paths{
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/stowage-steering",
    "/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicybindings/stowage-steering",
    "/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies/stowage-steering"};

/// Pods labelled app=`name`.
struct RigApp {
  std::string name;
  int replicas = 1;
  int millicores = 1000;
  int start_seconds = 0;
  int stop_seconds = 0;
  bool one_a_node = false;
  bool spread_over_zones = false;
  bool ready_by_itself = true;
};

nlohmann::json node_object(const std::string& name, int cores = 4, const std::string& zone = "east");
nlohmann::json deployment_object(const RigApp& app);
nlohmann::json stateful_set_object(const RigApp& app);
nlohmann::json job_object(const RigApp& app);
nlohmann::json service_object(const std::string& app);
nlohmann::json budget_object(const std::string& app, int max_unavailable);

/// A pod with no owner, bound to `node` if one is given.
nlohmann::json pod_object(const RigApp& app, const std::string& node = "");

/// The path to which an object is posted.
std::string collection_of(const nlohmann::json& object);
std::string pod_path(const std::string& name);
std::string deployment_path(const std::string& name);

std::string name_of(const nlohmann::json& object);

/// The text at a JSON pointer, or "".
std::string text_at(const nlohmann::json& object, const std::string& pointer);

/// The names of a pod's scheduling gates.
std::vector<std::string> gates_of(const nlohmann::json& pod);

/// Ready, and not being deleted.
bool is_serving(const nlohmann::json& pod);

}  // namespace stowage::testing
