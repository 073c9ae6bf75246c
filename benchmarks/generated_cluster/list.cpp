#include <algorithm>

#include "benchmarks/generated_cluster/names.hpp"
#include "benchmarks/generated_cluster/pod_objects.hpp"

namespace stowage::generated {
namespace {

class ListWriter {
 public:
  ListWriter(const Cluster& cluster, const std::string& path, Random& random)
      : cluster_(cluster), json_(path), random_(random) {}

  /// In the order of `kubectl get nodes,pods,pdb,pv,pvc,namespaces,csinodes`.
  void write() {
    const auto nodes = std::ssize(cluster_.nodes);
    const auto workloads = std::ssize(cluster_.workloads);
    json_.add(R"({"apiVersion": "v1", "items": [)");
    for (int id = 0; id < nodes; ++id) write_node(id);
    for (int id = 0; id < workloads; ++id) write_pods(json_, cluster_, id, random_);
    for (int id = 0; id < workloads; ++id) write_budget(id);
    for_each_claim(&ListWriter::write_volume);
    for_each_claim(&ListWriter::write_claim);
    write_namespace("kube-system");
    for (int team = 0; team < cluster_.teams; ++team) write_namespace(team_name(team));
    for (int id = 0; id < nodes; ++id) write_csi_node(id);
    json_.add(R"(], "kind": "List", "metadata": {"resourceVersion": ""}})");
    json_.finish();
  }

 private:
  void begin(std::string_view version, std::string_view kind) {
    json_.add(
        R"({"apiVersion": "$0", "kind": "$1", "metadata": {"creationTimestamp": "2025-03-01T08:00:00Z",)",
        {version, kind});
  }

  void end_metadata(std::string_view name, int team = none) {
    json_.add(R"("name": "$0",)", {name});
    if (team != none) json_.add(R"("namespace": "$0",)", {team_name(team)});
    json_.add(R"("resourceVersion": "$0", "uid": "$1"},)",
              {std::to_string(random_.below(90'000'000)), new_uid(random_)});
  }

  void write_room(std::string_view field, const Size& size) {
    json_.add(
        R"("$0": {"cpu": "$1m", "ephemeral-storage": "95491281146", "hugepages-2Mi": "0", "memory": "$2Mi",)",
        {field, std::to_string(size.millicores), std::to_string(size.mib)});
    if (size.gpus > 0) json_.add(R"("nvidia.com/gpu": "$0",)", {std::to_string(size.gpus)});
    json_.add(R"("pods": "$0"},)", {std::to_string(pods_a_node)});
  }

  void write_node(int id) {
    const Node& node = cluster_.nodes[id];
    const Pool& pool = pools[node.pool];
    begin("v1", "Node");
    json_.add(R"("labels": {"karpenter.sh/capacity-type": "on-demand", "karpenter.sh/nodepool": "$0",
      "kubernetes.io/arch": "amd64", "kubernetes.io/hostname": "$1", "kubernetes.io/os": "linux",
      "node.kubernetes.io/instance-type": "$2.$3xlarge", "topology.kubernetes.io/region": "eu-west-1",
      "topology.kubernetes.io/zone": "$4"},)",
              {pool.name, node_name(id), pool.family, std::to_string(node.cores / 4), zone_name(node.zone)});
    end_metadata(node_name(id));
    json_.add(R"("spec": {)");
    if (pool.tainted)
      json_.add(R"("taints": [{"effect": "NoSchedule", "key": "dedicated", "value": "$0"}])", {pool.name});
    json_.add(
        R"(}, "status": {"addresses": [{"address": "$0", "type": "InternalIP"}, {"address": "$1", "type": "Hostname"}],)",
        {address_of(id), node_name(id)});
    write_room("allocatable", node.allocatable());
    write_room("capacity", node.capacity());
    json_.add(R"("conditions": [)");
    for (const auto& [reason, status, type] : {std::array{"HasSufficientMemory", "False", "MemoryPressure"},
                                               {"HasNoDiskPressure", "False", "DiskPressure"},
                                               {"HasSufficientPID", "False", "PIDPressure"},
                                               {"Ready", "True", "Ready"}}) {
      json_.add(R"({"lastHeartbeatTime": "2025-03-14T12:00:00Z", "lastTransitionTime": "2025-03-01T08:00:40Z",
        "reason": "Kubelet$0", "status": "$1", "type": "$2"},)",
                {reason, status, type});
    }
    json_.add(
        R"(], "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}}, "nodeInfo": {"architecture": "amd64",
      "bootID": "$0", "containerRuntimeVersion": "containerd://1.7.25", "kernelVersion": "6.1.128",
      "kubeletVersion": "v1.32.2", "operatingSystem": "linux", "systemUUID": "$1"}}},)",
        {new_uid(random_), new_uid(random_)});
  }

  void write_budget(int id) {
    const Workload& workload = cluster_.workloads[id];
    if (workload.budget == Budget::absent) return;
    const auto expected = std::ssize(workload.pods);
    const auto healthy = std::ranges::count_if(
        workload.pods, [](const Pod& pod) { return pod.node != none && !pod.terminating; });
    const std::ptrdiff_t one_or_none = workload.budget == Budget::one ? 1 : 0;
    const std::ptrdiff_t unavailable = workload.budget == Budget::quarter ? (expected + 3) / 4 : one_or_none;
    begin("policy/v1", "PodDisruptionBudget");
    json_.add(R"("generation": 1,)");
    end_metadata(workload_name(cluster_, id), workload.team);
    json_.add(R"("spec": {"maxUnavailable": $0, "selector": {"matchLabels": {"app": "$1"}}}, "status": {
      "currentHealthy": $2, "desiredHealthy": $3, "disruptionsAllowed": $4, "expectedPods": $5, "observedGeneration": 1}},)",
              {workload.budget == Budget::quarter ? R"("25%")" : std::to_string(unavailable),
               workload_name(cluster_, id), std::to_string(healthy), std::to_string(expected - unavailable),
               std::to_string(std::max<std::ptrdiff_t>(healthy - expected + unavailable, 0)),
               std::to_string(expected)});
  }

  void for_each_claim(void (ListWriter::*write_one)(const Workload&, const Pod&, const std::string&)) {
    for (int id = 0; id < std::ssize(cluster_.workloads); ++id) {
      const Workload& workload = cluster_.workloads[id];
      if (workload.kind != Kind::stateful_set) continue;
      for (int replica = 0; replica < std::ssize(workload.pods); ++replica)
        (this->*write_one)(workload, workload.pods[replica], claim_name(cluster_, id, replica));
    }
  }

  void write_volume(const Workload& workload, const Pod& pod, const std::string& claim) {
    begin("v1", "PersistentVolume");
    end_metadata("pv-" + claim);
    json_.add(
        R"("spec": {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "20Gi"},
      "claimRef": {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "name": "$0", "namespace": "$1"},
      "csi": {"driver": "ebs.csi.aws.com", "volumeHandle": "vol-$0"}, "nodeAffinity": {"required": {"nodeSelectorTerms":
      [{"matchExpressions": [{"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["$2"]}]}]}},
      "storageClassName": "gp3", "volumeMode": "Filesystem"}, "status": {"phase": "Bound"}},)",
        {claim, team_name(workload.team), zone_name(pod.node == none ? 0 : cluster_.nodes[pod.node].zone)});
  }

  void write_claim(const Workload& workload, const Pod& /*pod*/, const std::string& claim) {
    begin("v1", "PersistentVolumeClaim");
    end_metadata(claim, workload.team);
    json_.add(R"("spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "20Gi"}},
      "storageClassName": "gp3", "volumeMode": "Filesystem", "volumeName": "pv-$0"}, "status": {"phase": "Bound"}},)",
              {claim});
  }

  void write_namespace(std::string_view name) {
    begin("v1", "Namespace");
    json_.add(R"("labels": {"kubernetes.io/metadata.name": "$0"},)", {name});
    end_metadata(name);
    json_.add(R"("spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}},)");
  }

  void write_csi_node(int id) {
    begin("storage.k8s.io/v1", "CSINode");
    end_metadata(node_name(id));
    json_.add(
        R"("spec": {"drivers": [{"allocatable": {"count": 26}, "name": "ebs.csi.aws.com", "nodeID": "$0"}]}},)",
        {node_name(id)});
  }

  const Cluster& cluster_;
  JsonFile json_;
  Random& random_;
};

}  // namespace

void write_list(const Cluster& cluster, const std::string& path, Random& random) {
  ListWriter(cluster, path, random).write();
}

}  // namespace stowage::generated
