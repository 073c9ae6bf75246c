#include "formats/kubernetes/node_roles.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace stowage {
namespace {

/// A label or a taint. With no value, the key is enough.
struct NodeSign {
  std::string_view key;
  std::string_view value;
};

constexpr auto virtual_signs = std::to_array<NodeSign>({{"kosmos.io/node"},
                                                        {"virtual-kubelet.io/provider"},
                                                        {"node-role.kubernetes.io/virtual-kubelet"},
                                                        {"node-role.kubernetes.io/virtual-node"},
                                                        {"eks.amazonaws.com/compute-type", "fargate"},
                                                        {"liqo.io/type", "virtual-node"},
                                                        {"node.kubernetes.io/instance-type", "eklet"}});

/// kubeadm's and its kin's, RKE's, kOps', OpenShift's and MicroK8s'.
constexpr auto control_plane_roles = std::to_array<std::string_view>(
    {"controlplane", "master", "etcd", "apiserver", "arbiter", "microk8scontrolplane"});

/// A role is a key's own name, as in node-role.kubernetes.io/etcd, or the value of a key for roles.
bool gives_control_plane_role(std::string_view key, std::string_view value) {
  const std::size_t slash = key.find('/');
  const std::string_view domain = key.substr(0, slash);
  if (among(domain, {"node-role.kubernetes.io", "node.kubernetes.io"}) &&
      among(folded(key.substr(slash + 1)), control_plane_roles))
    return true;
  if (among(key,
            {"kubernetes.io/role", "node.kubernetes.io/role", "node.k0sproject.io/role", "k8sd.io/role"}))
    return among(folded(value), control_plane_roles);
  if (key == "juju-application") return among(value, {"kubernetes-control-plane", "kubernetes-master"});
  return key == "com.docker.ucp.manager";
}

template <typename Test>
bool any_label_or_taint(const Node& node, Test test) {
  return std::ranges::any_of(node.labels,
                             [&](const auto& label) { return test(label.first, label.second); }) ||
         std::ranges::any_of(node.taints, [&](const Taint& taint) { return test(taint.key, taint.value); });
}

}  // namespace

bool has_control_plane_role(const Node& node) { return any_label_or_taint(node, gives_control_plane_role); }

bool is_control_plane_pod(std::string_view name, const Labels& labels) {
  const auto names_a_part = [](std::string_view text) {
    // Hosted control planes put a proxy of this name on every worker.
    if (text.starts_with("kube-apiserver-proxy")) return false;
    constexpr auto parts =
        std::to_array<std::string_view>({"etcd", "kube-etcd", "k8s-etcd", "k8s-master", "apiserver",
                                         "kube-apiserver", "kube-controller-manager", "kube-scheduler"});
    return std::ranges::any_of(parts, [&](std::string_view part) {
      return text.starts_with(part) && (text.size() == part.size() || text[part.size()] == '-');
    });
  };
  return names_a_part(name) || std::ranges::any_of(labels, [&](const auto& label) {
           const auto& [key, value] = label;
           return among(key, {"component", "k8s-app", "app"}) && names_a_part(value);
         });
}

bool is_hosted_control_plane(std::string_view workload) {
  return among(workload.substr(workload.rfind('/') + 1), {"kube-apiserver", "etcd", "kube-etcd"});
}

bool is_virtual_node(const Node& node, std::string_view kubelet_version) {
  // The largest machines have under half as many cores.
  const bool boundless = amount_of(node.allocatable, "cpu") >= 4'096'000;
  return boundless || kubelet_version.find("-vk-") != std::string_view::npos ||
         any_label_or_taint(node, [](std::string_view key, std::string_view value) {
           return value == "virtual-kubelet" || std::ranges::any_of(virtual_signs, [&](const NodeSign& sign) {
                    return sign.key == key && (sign.value.empty() || sign.value == value);
                  });
         });
}

}  // namespace stowage
