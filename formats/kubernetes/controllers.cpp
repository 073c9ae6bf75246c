#include "formats/kubernetes/controllers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

namespace stowage {
namespace {

struct KnownController {
  std::string_view group;
  std::string_view kind;
  bool node_bound = false;
};

/// Each replaces an evicted pod with an equal one that the scheduler places, or else runs one pod on each
/// node and wants none on a node that has gone.
constexpr auto known_controllers =
    std::to_array<KnownController>({{"apps", "ReplicaSet"},
                                    {"extensions", "ReplicaSet"},
                                    {"", "ReplicationController"},
                                    {"apps", "StatefulSet"},
                                    {"batch", "Job"},
                                    {"apps.kruise.io", "CloneSet"},
                                    {"apps.kruise.io", "StatefulSet"},
                                    {"", "Node", true},
                                    {"apps", "DaemonSet", true},
                                    {"extensions", "DaemonSet", true},
                                    {"apps.kruise.io", "DaemonSet", true},
                                    {"datadoghq.com", "ExtendedDaemonSetReplicaSet", true}});

/// These run their pods through known controllers, but restart a whole group when one pod goes, past any
/// budget. Only a label gives them away.
constexpr auto group_controllers = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"leaderworkerset.sigs.k8s.io/name", "leaderworkerset.x-k8s.io/LeaderWorkerSet"},
     {"jobset.sigs.k8s.io/jobset-name", "jobset.x-k8s.io/JobSet"},
     {"kueue.x-k8s.io/pod-group-name", "kueue.x-k8s.io/PodGroup"},
     {"training.kubeflow.org/job-name", "kubeflow.org/MPIJob"}});

Controller controller_of(std::string_view kind) {
  if (kind == "ReplicaSet" || kind == "ReplicationController") return Controller::replica_set;
  if (kind == "StatefulSet") return Controller::stateful_set;
  return kind == "Job" ? Controller::job : Controller::other;
}

/// The snapshots of release 0.1 have no apiVersion, so there the kind decides alone.
void judge_controller(std::string_view api_version, std::string_view kind, Pod& pod) {
  const std::size_t slash = api_version.find('/');
  const std::string_view group = slash == std::string_view::npos ? "" : api_version.substr(0, slash);
  const auto* known = std::ranges::find_if(known_controllers, [&](const KnownController& each) {
    return each.kind == kind && (api_version.empty() || each.group == group);
  });
  if (known == known_controllers.end()) {
    pod.unknown_controller = group.empty() ? std::string(kind) : fmt::format("{}/{}", group, kind);
    return;
  }
  pod.node_bound |= known->node_bound;
  for (const auto& [label, controller] : group_controllers) {
    if (pod.labels.contains(label)) pod.unknown_controller = controller;
  }
}

}  // namespace

void read_owner(Field metadata, Pod& pod) {
  pod.node_bound = static_cast<bool>(metadata["annotations"]["kubernetes.io/config.mirror"]);
  for (const Field owner : metadata["ownerReferences"].items()) {
    if (!owner["controller"].flag()) continue;
    if (!pod.workload.empty()) owner.refuse("is a second controller");
    const std::string_view kind = owner["kind"].required_text();
    pod.workload = fmt::format("{}/{}/{}", pod.space, kind, owner["name"].required_text());
    pod.controller = controller_of(kind);
    judge_controller(owner["apiVersion"].text(), kind, pod);
  }
}

}  // namespace stowage
