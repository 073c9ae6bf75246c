#include "live/snapshot/allow_list.hpp"

#include <map>

#include <nlohmann/json.hpp>

namespace stowage {
namespace {

using nlohmann::json;

/// The members to keep of an object, or of each object in a list. "*" stands for any other member.
struct Kept {
  Kept(const char* key) : name(key), whole(true) {}
  Kept(const char* key, std::initializer_list<Kept> inner) : name(key), members(inner) {}

  std::string_view name;
  bool whole = false;
  std::vector<Kept> members;
};

Kept some(const char* name, std::initializer_list<Kept> members) { return {name, members}; }

/// Only that it is there.
Kept bare(const char* name) { return some(name, {}); }

Kept metadata(std::initializer_list<Kept> more) {
  Kept kept = some("metadata", {"name", "namespace", "uid", "resourceVersion", "creationTimestamp"});
  kept.members.insert(kept.members.end(), more);
  return kept;
}

Kept owners() { return some("ownerReferences", {"apiVersion", "kind", "name", "controller"}); }

Kept conditions() {
  return some("conditions",
              {"type", "status", "reason", "lastTransitionTime", "lastHeartbeatTime", "lastProbeTime"});
}

Kept containers(const char* name) {
  return some(name, {"name", "restartPolicy", some("restartPolicyRules", {"action"}),
                     some("resources", {"requests", "limits"}),
                     some("ports", {"hostPort", "containerPort", "protocol", "hostIP"}),
                     some("readinessProbe", {"initialDelaySeconds"}),
                     some("startupProbe", {"initialDelaySeconds", "periodSeconds", "failureThreshold"})});
}

Kept container_statuses(const char* name) {
  const Kept terminated = some("terminated", {"finishedAt", "reason"});
  return some(name,
              {"name", "restartCount", "allocatedResources", some("resources", {"requests"}),
               some("state", {some("running", {"startedAt"}), terminated}), some("lastState", {terminated})});
}

// Placement rules stay whole, since the reader holds a pod whose rules have a field that it does not know.
Kept pod_spec() {
  return some("spec", {"nodeName",
                       "schedulerName",
                       "priority",
                       "priorityClassName",
                       "hostNetwork",
                       "hostUsers",
                       "restartPolicy",
                       "activeDeadlineSeconds",
                       some("os", {"name"}),
                       "overhead",
                       "terminationGracePeriodSeconds",
                       "nodeSelector",
                       "tolerations",
                       "affinity",
                       "topologySpreadConstraints",
                       containers("containers"),
                       containers("initContainers"),
                       some("resources", {"requests", "limits"}),
                       bare("schedulingGates"),
                       bare("resourceClaims"),
                       bare("workloadRef"),
                       bare("schedulingGroup"),
                       some("volumes", {"name", some("emptyDir", {"medium"}),
                                        some("persistentVolumeClaim", {"claimName"}), some("csi", {"driver"}),
                                        bare("*")})});
}

Kept pod() {
  const Kept marks =
      some("annotations", {"kubernetes.io/config.mirror", "stowage/move", "karpenter.sh/do-not-disrupt",
                           "karpenter.sh/do-not-evict", "cluster-autoscaler.kubernetes.io/safe-to-evict",
                           "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes",
                           "descheduler.alpha.kubernetes.io/prefer-no-eviction", bare("vpaUpdates"),
                           bare("kubernetes.io/limit-ranger")});
  return some("", {metadata({"labels", marks, "generation", "deletionTimestamp", "deletionGracePeriodSeconds",
                             "finalizers", owners()}),
                   pod_spec(),
                   some("status", {"phase", "startTime", "resize", conditions(),
                                   container_statuses("containerStatuses"),
                                   container_statuses("initContainerStatuses"), "allocatedResources",
                                   some("resources", {"requests"}), bare("extendedResourceClaimStatus")})});
}

Kept node() {
  const Kept marks = some("annotations", {"karpenter.sh/do-not-disrupt", "karpenter.sh/do-not-consolidate",
                                          "cluster-autoscaler.kubernetes.io/scale-down-disabled"});
  return some(
      "", {metadata({"labels", marks, "deletionTimestamp"}), some("spec", {"unschedulable", "taints"}),
           some("status",
                {"allocatable", "capacity", conditions(), some("addresses", {"address"}), "declaredFeatures",
                 some("nodeInfo", {"architecture", "operatingSystem", "kubeletVersion"})})});
}

Kept volume() {
  const Kept zones =
      some("labels", {"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
                      "failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region"});
  return some("", {metadata({zones}),
                   some("spec", {"accessModes", "nodeAffinity", "persistentVolumeReclaimPolicy",
                                 some("csi", {"driver"}), some("claimRef", {"namespace", "name"}),
                                 bare("hostPath"), bare("local"), bare("awsElasticBlockStore"),
                                 bare("gcePersistentDisk"), bare("azureDisk"), bare("azureFile"),
                                 bare("cinder"), bare("vsphereVolume"), bare("portworxVolume")}),
                   some("status", {"phase", "lastPhaseTransitionTime"})});
}

Kept budget() {
  return some("", {metadata({"generation"}), some("spec", {"selector", "minAvailable", "maxUnavailable"}),
                   some("status", {"disruptionsAllowed", "observedGeneration", "expectedPods",
                                   "currentHealthy", "desiredHealthy", conditions()})});
}

Kept sized_template() {
  const auto sizes = [](const char* name) {
    return some(name, {"name", "restartPolicy", some("resources", {"requests", "limits"})});
  };
  return some("template", {some("spec", {"nodeName", "overhead", some("resources", {"requests", "limits"}),
                                         sizes("containers"), sizes("initContainers")})});
}

Kept workload() {
  return some("", {metadata({"deletionTimestamp", owners()}), some("status", {"updateRevision"}),
                   some("spec", {"replicas", "selector", some("ordinals", {"start"}), sized_template()})});
}

Kept daemon_set() {
  return some("", {metadata({"deletionTimestamp", owners()}),
                   some("spec", {"selector", some("template", {some("metadata", {"labels"}), pod_spec()})})});
}

Kept deployment() {
  const Kept strategy = some("strategy", {"type", some("rollingUpdate", {"maxSurge"})});
  return some("", {metadata({"generation", "deletionTimestamp", owners()}),
                   some("spec", {"selector", strategy, sized_template()}),
                   some("status", {"observedGeneration", "replicas", "updatedReplicas"})});
}

Kept cron_job() {
  return some(
      "", {metadata({owners()}), some("spec", {some("jobTemplate", {some("spec", {sized_template()})})})});
}

Kept autoscaler() {
  const auto share_of = [](const char* name) {
    return some(name, {"name", "container", some("target", {"averageUtilization"})});
  };
  return some("", {metadata({some("annotations", {bare("autoscaling.alpha.kubernetes.io/metrics")})}),
                   some("spec", {"maxReplicas", some("scaleTargetRef", {"kind", "name"}),
                                 "targetCPUUtilizationPercentage",
                                 some("metrics", {share_of("resource"), share_of("containerResource")})})});
}

Kept quota() {
  return some("", {metadata({}), some("spec", {"hard", "scopes", "scopeSelector"}),
                   some("status", {"hard", "used"})});
}

Kept resource_slice() {
  const Kept attributes = some("attributes", {"uuid", "parentUUID"});
  return some(
      "", {metadata({}), some("spec", {"driver", "nodeName", some("pool", {"name", "generation"}),
                                       some("devices", {"name", attributes, some("basic", {attributes})})})});
}

Kept resource_claim() {
  const Kept devices = some("devices", {some("results", {"driver", "pool", "device"})});
  return some("",
              {metadata({}), some("status", {some("allocation", {devices}), some("reservedFor", {"name"})})});
}

Kept node_pool() {
  const Kept model =
      some("template", {some("metadata", {"labels"}), some("spec", {"requirements", "taints"})});
  return some("", {metadata({"deletionTimestamp"}), some("spec", {"disruption", "limits", "replicas", model}),
                   some("status", {conditions()})});
}

const Kept& allow_list(std::string_view kind) {
  static const Kept phase = some("status", {"phase", conditions()});
  static const Kept selected_node = some("annotations", {"volume.kubernetes.io/selected-node"});
  static const std::map<std::string_view, Kept> lists = {
      {"Node", node()},
      {"Pod", pod()},
      {"PodDisruptionBudget", budget()},
      {"PersistentVolume", volume()},
      {"PersistentVolumeClaim", some("", {metadata({"deletionTimestamp", selected_node}),
                                          some("spec", {"accessModes", "volumeName"}), phase})},
      {"Namespace", some("", {metadata({"labels"}), phase})},
      {"CSINode", some("", {metadata({}), some("spec", {some("drivers", {"name", "allocatable"})})})},
      {"ReplicaSet", workload()},
      {"StatefulSet", workload()},
      {"DaemonSet", daemon_set()},
      {"Deployment", deployment()},
      {"CronJob", cron_job()},
      {"Service", some("", {metadata({}), some("spec", {"selector"})})},
      {"HorizontalPodAutoscaler", autoscaler()},
      {"ResourceQuota", quota()},
      {"LimitRange",
       some("",
            {metadata({}), some("spec", {some("limits", {"type", "min", "max", "maxLimitRequestRatio"})})})},
      {"ResourceSlice", resource_slice()},
      {"ResourceClaim", resource_claim()},
      {"NodePool", node_pool()}};
  return lists.at(kind);
}

void trim(json& value, const Kept& kept) {
  if (kept.whole) return;
  if (value.is_array()) {
    for (json& item : value) trim(item, kept);
  } else if (value.is_object()) {
    for (auto member = value.begin(); member != value.end();) {
      const auto rule = std::ranges::find_if(
          kept.members, [&](const Kept& each) { return each.name == member.key() || each.name == "*"; });
      if (rule == kept.members.end()) {
        member = value.erase(member);
      } else {
        trim(*member++, *rule);
      }
    }
  } else if (!value.is_null()) {
    // What should have had members could be anything.
    value = true;
  }
}

}  // namespace

void trim_object(std::string_view kind, json& object) { trim(object, allow_list(kind)); }

}  // namespace stowage
