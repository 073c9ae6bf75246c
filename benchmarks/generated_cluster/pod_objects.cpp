#include "benchmarks/generated_cluster/pod_objects.hpp"

#include "benchmarks/generated_cluster/names.hpp"

namespace stowage::generated {
namespace {

constexpr std::string_view host_key = "kubernetes.io/hostname";
constexpr std::string_view zone_key = "topology.kubernetes.io/zone";

/// Five letters of Kubernetes' alphabet for generated names, distinct for each number under 27^5.
std::string suffix(std::uint64_t number) {
  constexpr std::string_view letters = "bcdfghjklmnpqrstvwxz2456789";
  std::string text;
  for (number *= 7'368'787; text.size() < 5; number /= letters.size())
    text += letters[number % letters.size()];
  return text;
}

class PodWriter {
 public:
  PodWriter(JsonFile& json, const Cluster& cluster, int id, Random& random)
      : json_(json),
        cluster_(cluster),
        id_(id),
        workload_(cluster.workloads[id]),
        random_(random),
        app_(workload_name(cluster, id)),
        hash_(suffix(random.below(1 << 23)) + suffix(id)),
        owner_(workload_.kind == Kind::deployment ? app_ + "-" + hash_ : app_),
        owner_uid_(new_uid(random)),
        start_up_(2 + random.below(50)) {}

  void write(int replica) {
    const Pod& pod = workload_.pods[replica];
    minute_ = fmt::format("2025-03-{:02}T", 2 + random_.below(12));
    minute_ += fmt::format("{:02}:", random_.below(24));
    minute_ += fmt::format("{:02}", random_.below(60));
    const std::string token = "kube-api-access-" + suffix(random_.below(1 << 23));
    write_metadata(pod, replica);
    json_.add(R"("spec": {)");
    write_affinity(pod);
    write_container(token);
    write_scheduling(pod);
    write_volumes(token, replica);
    json_.add("},");
    write_status(pod);
  }

 private:
  void write_metadata(const Pod& pod, int replica) {
    constexpr std::array kinds = {"DaemonSet", "ReplicaSet", "StatefulSet", "Job"};
    json_.add(R"({"apiVersion": "v1", "kind": "Pod", "metadata": {)");
    if (workload_.mark == Mark::do_not_disrupt)
      json_.add(R"("annotations": {"karpenter.sh/do-not-disrupt": "true"},)");
    json_.add(R"("creationTimestamp": "$0:00Z",)", {minute_});
    if (pod.terminating) {
      json_.add(R"("deletionGracePeriodSeconds": 30, "deletionTimestamp": "2025-03-14T09:00:30Z",
        "finalizers": ["example.com/drain"],)");
    }
    json_.add(
        R"("generateName": "$0-", "labels": {"app": "$1", "$2": "$3"}, "name": "$0-$4", "namespace": "$5",)",
        {owner_, app_, workload_.kind == Kind::deployment ? "pod-template-hash" : "controller-revision-hash",
         hash_, workload_.kind == Kind::stateful_set ? std::to_string(replica) : suffix(id_ + replica),
         workload_.kind == Kind::daemon_set ? "kube-system" : team_name(workload_.team)});
    json_.add(R"("ownerReferences": [{"apiVersion": "$0/v1", "blockOwnerDeletion": true, "controller": true,
      "kind": "$1", "name": "$2", "uid": "$3"}], "resourceVersion": "$4", "uid": "$5"},)",
              {workload_.kind == Kind::job ? "batch" : "apps", kinds[static_cast<int>(workload_.kind)],
               owner_, owner_uid_, std::to_string(random_.below(90'000'000)), new_uid(random_)});
  }

  void write_affinity(const Pod& pod) {
    const auto required = [&](std::string_view kind, std::string_view app, std::string_view key) {
      json_.add(R"("affinity": {"$0": {"requiredDuringSchedulingIgnoredDuringExecution": [
        {"labelSelector": {"matchLabels": {"app": "$1"}}, "topologyKey": "$2"}]}},)",
                {kind, app, key});
    };
    if (workload_.kind == Kind::daemon_set) {
      json_.add(
          R"("affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms":
        [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["$0"]}]}]}}},)",
          {node_name(pod.node)});
    } else if (workload_.partner != none) {
      required("podAffinity", workload_name(cluster_, workload_.partner),
               workload_.rule == Rule::partners_host ? host_key : zone_key);
    } else if (workload_.rule == Rule::hosts_apart || workload_.rule == Rule::zones_apart) {
      required("podAntiAffinity", app_, workload_.rule == Rule::hosts_apart ? host_key : zone_key);
    } else if (workload_.rule == Rule::hosts_apart_preferred) {
      json_.add(R"("affinity": {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [
        {"podAffinityTerm": {"labelSelector": {"matchLabels": {"app": "$0"}}, "topologyKey": "$1"}, "weight": 100}]}},)",
                {app_, host_key});
    }
  }

  void write_container(std::string_view token) {
    const std::string mib = std::to_string(workload_.size.mib);
    const auto end_amounts = [&] {
      if (workload_.size.gpus > 0)
        json_.add(R"("nvidia.com/gpu": "$0")", {std::to_string(workload_.size.gpus)});
      json_.add("},");
    };
    json_.add(
        R"("containers": [{"env": [{"name": "SERVICE_NAME", "value": "$0"}],
      "image": "registry.example/$0:1.4.2", "imagePullPolicy": "IfNotPresent", "name": "app",
      "ports": [{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
      "resources": {"limits": {"memory": "$1Mi",)",
        {app_, mib});
    end_amounts();
    json_.add(R"("requests": {"cpu": "$0m", "memory": "$1Mi",)",
              {std::to_string(workload_.size.millicores), mib});
    end_amounts();
    json_.add(R"(}, "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
      "volumeMounts": [)");
    if (workload_.kind == Kind::stateful_set) json_.add(R"({"mountPath": "/data", "name": "data"},)");
    if (workload_.mark == Mark::local_storage) json_.add(R"({"mountPath": "/cache", "name": "cache"},)");
    json_.add(
        R"({"mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "name": "$0", "readOnly": true}]}],)",
        {token});
  }

  void write_scheduling(const Pod& pod) {
    json_.add(R"("dnsPolicy": "ClusterFirst", "enableServiceLinks": true,)");
    if (pod.node != none) json_.add(R"("nodeName": "$0",)", {node_name(pod.node)});
    if (workload_.pool != none)
      json_.add(R"("nodeSelector": {"karpenter.sh/nodepool": "$0"},)", {pools[workload_.pool].name});
    json_.add(R"("preemptionPolicy": "PreemptLowerPriority", "priority": 0, "restartPolicy": "$0",
      "schedulerName": "default-scheduler", "securityContext": {}, "serviceAccount": "default",
      "serviceAccountName": "default", "terminationGracePeriodSeconds": 30, "tolerations": [)",
              {workload_.kind == Kind::job ? "OnFailure" : "Always"});
    if (workload_.kind == Kind::daemon_set) json_.add(R"({"operator": "Exists"},)");
    if (workload_.pool != none && pools[workload_.pool].tainted) {
      json_.add(R"({"effect": "NoSchedule", "key": "dedicated", "operator": "Equal", "value": "$0"},)",
                {pools[workload_.pool].name});
    }
    for (const char* trouble : {"not-ready", "unreachable"}) {
      json_.add(
          R"({"effect": "NoExecute", "key": "node.kubernetes.io/$0", "operator": "Exists", "tolerationSeconds": 300},)",
          {trouble});
    }
    json_.add("],");
    if (workload_.rule != Rule::hard_spread && workload_.rule != Rule::soft_spread) return;
    json_.add(R"("topologySpreadConstraints": [{"labelSelector": {"matchLabels": {"app": "$0"}}, "maxSkew": 1,
      "topologyKey": "$1", "whenUnsatisfiable": "$2"}],)",
              {app_, zone_key, workload_.rule == Rule::hard_spread ? "DoNotSchedule" : "ScheduleAnyway"});
  }

  void write_volumes(std::string_view token, int replica) {
    json_.add(R"("volumes": [)");
    if (workload_.kind == Kind::stateful_set)
      json_.add(R"({"name": "data", "persistentVolumeClaim": {"claimName": "$0"}},)",
                {claim_name(cluster_, id_, replica)});
    if (workload_.mark == Mark::local_storage) json_.add(R"({"emptyDir": {}, "name": "cache"},)");
    json_.add(R"({"name": "$0", "projected": {"defaultMode": 420, "sources": [
      {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
      {"configMap": {"items": [{"key": "ca.crt", "path": "ca.crt"}], "name": "kube-root-ca.crt"}},
      {"downwardAPI": {"items": [{"fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"},
      "path": "namespace"}]}}]}}])",
              {token});
  }

  void write_status(const Pod& pod) {
    json_.add(R"("status": {"conditions": [)");
    if (pod.node == none) {
      json_.add(
          R"({"lastProbeTime": null, "lastTransitionTime": "$0:00Z", "reason": "Unschedulable", "status": "False",
        "type": "PodScheduled"}], "phase": "Pending", "qosClass": "Burstable"}},)",
          {minute_});
      return;
    }
    const std::string ready = fmt::format("{:02}", start_up_);
    for (const auto& [type, second] : {std::pair("Initialized", "01"),
                                       {"Ready", ready.c_str()},
                                       {"ContainersReady", ready.c_str()},
                                       {"PodScheduled", "00"}}) {
      json_.add(R"({"lastProbeTime": null, "lastTransitionTime": "$0:$1Z", "status": "True", "type": "$2"},)",
                {minute_, second, type});
    }
    const int host = random_.below(1 << 22);
    const std::string address = fmt::format("100.{}.{}.{}", 64 + (host >> 16), host >> 8 & 255, host & 255);
    const std::string digest = fmt::format("{:016x}", random_.next());
    json_.add(
        R"(], "containerStatuses": [{"containerID": "containerd://$0$0$0$0", "image": "registry.example/$1:1.4.2",
      "imageID": "registry.example/$1@sha256:$4$4$4$4", "lastState": {}, "name": "app", "ready": true,
      "restartCount": 0, "started": true, "state": {"running": {"startedAt": "$2:02Z"}}}], "hostIP": "$3",
      "hostIPs": [{"ip": "$3"}], "phase": "Running", "podIP": "$5", "podIPs": [{"ip": "$5"}],
      "qosClass": "Burstable", "startTime": "$2:00Z"}},)",
        {digest, app_, minute_, address_of(pod.node), fmt::format("{:016x}", Random(id_).next()), address});
  }

  JsonFile& json_;
  const Cluster& cluster_;
  int id_;
  const Workload& workload_;
  Random& random_;
  std::string app_;
  std::string hash_;
  std::string owner_;
  std::string owner_uid_;
  int start_up_;        ///< Seconds.
  std::string minute_;  ///< In which the pod being written was made.
};

}  // namespace

void write_pods(JsonFile& json, const Cluster& cluster, int id, Random& random) {
  PodWriter writer(json, cluster, id, random);
  for (int replica = 0; replica < std::ssize(cluster.workloads[id].pods); ++replica) writer.write(replica);
}

}  // namespace stowage::generated
