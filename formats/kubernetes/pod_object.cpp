#include "formats/kubernetes/pod_object.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "formats/kubernetes/controllers.hpp"
#include "formats/kubernetes/marks.hpp"
#include "formats/kubernetes/pod_constraints.hpp"
#include "formats/kubernetes/requests.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

/// Inline volumes that tie a pod to no node. An inline `csi` volume is made afresh wherever the pod starts.
constexpr std::array<std::string_view, 11> portable_volumes = {
    "projected", "configMap", "secret", "downwardAPI", "csi",    "image",
    "nfs",       "azureFile", "cephfs", "glusterfs",   "quobyte"};

constexpr std::array<std::string_view, 3> self_clearing_finalizers = {"batch.kubernetes.io/job-tracking",
                                                                      "foregroundDeletion", "orphan"};

/// GKE runs the stock scheduler under the second name too, with other weights.
constexpr std::array<std::string_view, 2> stock_schedulers = {"default-scheduler",
                                                              "gke.io/optimize-utilization-scheduler"};

void read_volume(Field volume, Field annotations, Pod& pod) {
  const std::string_view name = volume["name"].text();
  // With no source, a volume is an emptyDir.
  std::string_view type = "emptyDir";
  bool local = true;
  std::string_view claim;
  for (const Field source : volume.members()) {
    if (source.key() == "name" || !source) continue;
    type = source.key();
    local = type == "hostPath" || type == "gitRepo" || type == "ephemeral" ||
            (type == "emptyDir" && source["medium"].text() != "Memory");
    if (type == "persistentVolumeClaim") {
      claim = source["claimName"].required_text();
      pod.claims.push_back(fmt::format("{}/{}", pod.space, claim));
    } else if (type == "csi") {
      if (const auto driver = source["driver"].text(); !driver.empty()) pod.drivers.emplace_back(driver);
    } else if (!local && type != "emptyDir" && std::ranges::count(portable_volumes, type) == 0) {
      pod.unsupported.push_back(fmt::format("inline {} volume", type));
    }
    if (local) break;
  }
  if (among(type, {"projected", "configMap", "secret", "downwardAPI"})) return;
  PodVolume& listed = pod.volumes.emplace_back();
  listed.name = name;
  if (local && (name.empty() || !is_expendable(annotations, name))) {
    pod.local_storage = true;
    listed.kind = type == "hostPath" ? PodVolume::Kind::host_path : PodVolume::Kind::empty_dir;
  }
  if (!claim.empty() && claim != name) pod.volumes.push_back({std::string(claim)});
}

void note_other_scheduling(Field spec, Field status, Unsupported& unsupported) {
  if (!spec["schedulingGates"].items().empty()) unsupported.emplace_back("scheduling gate");
  if (!spec["resourceClaims"].items().empty() || status["extendedResourceClaimStatus"]) {
    unsupported.emplace_back("device claim");
  }
  if (spec["workloadRef"] || spec["schedulingGroup"]) unsupported.emplace_back("gang scheduling");
  const std::string_view scheduler = spec["schedulerName"].text("default-scheduler");
  if (!among(scheduler, stock_schedulers)) unsupported.push_back(fmt::format("scheduler {}", scheduler));
}

/// What the scheduler infers from a spec, and looks for among a node's declared features.
std::vector<std::string> needed_features(Field spec) {
  std::vector<std::string> features;
  if (spec["hostNetwork"].flag() && spec["hostUsers"] && !spec["hostUsers"].flag())
    features.emplace_back(host_network_users_feature);
  for (const std::string_view list : {"containers", "initContainers"}) {
    for (const Field container : spec[list].items()) {
      for (const Field rule : container["restartPolicyRules"].items()) {
        if (rule["action"].text() == "RestartAllContainers") features.emplace_back(restart_all_feature);
      }
    }
  }
  make_sorted_set(features);
  return features;
}

void read_deletion(Field metadata, Field spec, Pod& pod) {
  // Very old API servers let a negative grace period through, and some charts give a huge one for "for ever".
  const auto seconds = [](Field field, std::int64_t fallback) {
    return std::clamp<std::int64_t>(field.wide_integer(fallback, INT64_MIN, INT64_MAX), 0,
                                    std::int64_t{1} << 40);
  };
  pod.grace_seconds =
      seconds(metadata["deletionGracePeriodSeconds"], seconds(spec["terminationGracePeriodSeconds"], 30));
  if (const Field deadline = metadata["deletionTimestamp"]; !deadline.text().empty()) {
    pod.deleted = deadline.time().value_or(0) - pod.grace_seconds;
  }
  pod.finalizers = metadata["finalizers"].texts();
  std::erase_if(pod.finalizers, [](const std::string& name) {
    return std::ranges::count(self_clearing_finalizers, name) > 0;
  });
  make_sorted_set(pod.finalizers);
}

/// A runtime's overhead is in the requests, and has no part in the class.
bool is_best_effort(const Resources& requests, const Resources& limits, Field spec) {
  const Resources overhead = read_resources(spec["overhead"]);
  return std::ranges::all_of(std::array{"cpu", "memory"}, [&](const char* name) {
    return amount_of(requests, name) <= amount_of(overhead, name) && amount_of(limits, name) == 0;
  });
}

int count_restarts(Field status) {
  std::int64_t restarts = 0;
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Field container : status[list].items()) restarts += container["restartCount"].integer(0);
  }
  return static_cast<int>(std::min<std::int64_t>(restarts, INT32_MAX));
}

}  // namespace

std::string namespace_of(Field metadata) { return std::string(metadata["namespace"].text("default")); }

void read_pod_spec(Field object, Pod& pod) {
  const Field spec = object["spec"];
  const Field status = object["status"];
  pod.requests = effective_requests(spec, status);
  pod.constraints = read_constraints(spec, pod.labels, pod.unsupported);
  // A manifest has only the class's name, where the API server would have added its value.
  const std::string_view priority_class = spec["priorityClassName"].text();
  const bool critical =
      priority_class == "system-node-critical" || priority_class == "system-cluster-critical";
  pod.priority = spec["priority"].integer(critical ? 2'000'000'000 : 0, INT32_MIN);

  const Field annotations = object["metadata"]["annotations"];
  for (const Field volume : spec["volumes"].items()) read_volume(volume, annotations, pod);
  read_marks(annotations, status["startTime"].time(), pod);
  note_other_scheduling(spec, status, pod.unsupported);
  pod.features = needed_features(spec);
  if (pod.node.empty()) pod.os = spec["os"]["name"].text();
  make_sorted_set(pod.claims);
  make_sorted_set(pod.drivers);
  make_sorted_set(pod.unsupported);
}

std::optional<Pod> read_pod(Field object) {
  const Field metadata = object["metadata"];
  const Field spec = object["spec"];
  const Field status = object["status"];
  const std::string_view phase = status["phase"].text("Running");
  if (phase == "Succeeded" || phase == "Failed") return std::nullopt;

  Pod pod;
  pod.space = namespace_of(metadata);
  pod.name = fmt::format("{}/{}", pod.space, metadata["name"].text());
  pod.uid = metadata["uid"].text();
  pod.node = spec["nodeName"].text();
  pod.labels = metadata["labels"].labels();
  read_owner(metadata, pod);
  read_deletion(metadata, spec, pod);
  read_pod_spec(object, pod);
  pod.runs_once = spec["restartPolicy"].text("Always") != "Always" && !pod.node_bound &&
                  pod.controller != Controller::none && pod.controller != Controller::job;

  const auto ready = find_condition(status, "Ready");
  pod.ready = ready ? is_true(*ready) : phase == "Running" && !pod.node.empty();
  pod.restarts = count_restarts(status);
  pod.start_up_seconds = start_up_seconds(spec, status, pod.restarts);
  return pod;
}

PodDetails read_pod_details(Field object, const Pod& pod) {
  const Field spec = object["spec"];
  PodDetails details{.host_network = spec["hostNetwork"].flag()};
  for (const Field volume : spec["volumes"].items()) {
    if (volume["ephemeral"])
      details.ephemeral_claims.push_back(fmt::format("{}-{}", pod.name, volume["name"].text()));
  }
  details.generation = object["metadata"]["generation"].wide_integer(0, 0, INT64_MAX);
  // The removal of our own scheduling gate counts as a change.
  if (details.generation > 1 && object["metadata"]["annotations"]["stowage/move"]) --details.generation;
  details.resizing = is_resizing(object["status"]);
  details.sized_on_admission = static_cast<bool>(object["metadata"]["annotations"]["vpaUpdates"]);
  if (pod.controller != Controller::replica_set) return details;
  details.limits = effective_limits(spec);
  details.priority_class = spec["priorityClassName"].text();
  details.has_deadline = static_cast<bool>(spec["activeDeadlineSeconds"]);
  details.best_effort = is_best_effort(pod.requests, details.limits, spec);
  return details;
}

std::optional<FailedPod> read_failed_pod(Field object) {
  if (object["status"]["phase"].text() != "Failed") return std::nullopt;
  const Field metadata = object["metadata"];
  Pod pod{.space = namespace_of(metadata)};
  read_owner(metadata, pod);
  return FailedPod{fmt::format("{}/{}", pod.space, metadata["name"].text()), std::move(pod.workload),
                   std::string(object["spec"]["nodeName"].text())};
}

}  // namespace stowage
