#pragma once

#include <string_view>

#include "cluster/node.hpp"

namespace stowage {

/// Whether the node's labels or taints give it a part in the control plane or in etcd, in any distribution.
bool has_control_plane_role(const Node& node);

/// Whether a static pod is etcd or a part of the control plane. `name` has no namespace.
bool is_control_plane_pod(std::string_view name, const Labels& labels);

/// Whether the node's labels, taints or kubelet say that it stands for a service, and is no machine.
bool is_virtual_node(const Node& node, std::string_view kubelet_version);

/// Whether a DaemonSet runs the API server or etcd, as in a cluster that hosts its own control plane.
bool is_hosted_control_plane(std::string_view workload);

}  // namespace stowage
