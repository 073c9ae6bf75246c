#include <gmock/gmock.h>

#include "planner/inspect.hpp"
#include "tests/safety/trial.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// What keeps the node a, in a cluster that has the node b as well. The verifier must agree.
std::string keeps_a(const std::string& dump) {
  const Trial trial(dump + anchor_doc());
  std::string blocker = trial.blocker("a");
  EXPECT_EQ(trial.verdict_on_release({"a"}), blocker.empty() ? "valid" : "release") << dump;
  return blocker;
}

std::string tainted(const std::string& taint) {
  return node_doc("a", "", {.spec = "taints: [{effect: NoSchedule, " + taint + "}]"});
}

std::string volume_doc(const std::string& spec, const std::string& phase = "Bound") {
  return "---\n{kind: PersistentVolume, metadata: {name: pv}, spec: {" + spec +
         "}, status: {phase: " + phase + "}}\n";
}

std::string only_on(const std::string& key, const std::string& values) {
  return "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " + key +
         ", operator: In, values: [" + values + "]}]}]}}, ";
}

const std::string on_a = only_on("kubernetes.io/hostname", "a");
const std::string claimed = "claimRef: {namespace: t, name: data}, ";
const std::string claim_doc =
    "---\n{kind: PersistentVolumeClaim, metadata: {name: data, namespace: t}, spec: {volumeName: pv}}\n";
const Parts mounting = {.spec = "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"};
const std::string holds_pv = "local-volume: it holds the data of pv";

TEST(Releases, SpareTheControlPlaneOfEveryDistribution) {
  for (const std::string label :
       {"node-role.kubernetes.io/control-plane: ''", "node-role.kubernetes.io/controlplane: 'true'",
        "node-role.kubernetes.io/master: ''", "node-role.kubernetes.io/etcd: 'true'",
        "node-role.kubernetes.io/api-server: ''", "node-role.kubernetes.io/arbiter: ''",
        "kubernetes.io/role: master", "node.k0sproject.io/role: control-plane",
        "node.kubernetes.io/microk8s-controlplane: microk8s-controlplane", "k8sd.io/role: control-plane",
        "juju-application: kubernetes-control-plane"}) {
    EXPECT_EQ(keeps_a(node_doc("a", label)), "control-plane") << label;
  }
  for (const std::string taint : {"key: node-role.kubernetes.io/etcd", "key: node-role.kubernetes.io/master",
                                  "key: com.docker.ucp.manager"})
    EXPECT_EQ(keeps_a(tainted(taint)), "control-plane") << taint;
  for (const std::string label : {"node-role.kubernetes.io/worker: ''", "kubernetes.io/role: agent",
                                  "master: x", "node.kubernetes.io/microk8s-worker: w"})
    EXPECT_EQ(keeps_a(node_doc("a", label)), "") << label;
}

TEST(Releases, SpareTheNodeOfAStaticControlPlanePod) {
  const auto with = [](const std::string& name, const Parts& parts = {},
                       const std::string& owner = "v1 Node") {
    return keeps_a(node_doc("a") + pod_doc(name, "a", parts, owner));
  };
  for (const std::string name : {"etcd-a", "etcd-manager-main-a", "kube-apiserver-a", "kube-scheduler-a",
                                 "k8s-etcd-a", "k8s-master-a", "apiserver-a"})
    EXPECT_EQ(with(name), "control-plane") << name;
  EXPECT_EQ(with("store-a", {"labels: {component: etcd}"}), "control-plane");
  EXPECT_EQ(with("etcd-a", {.status = "phase: Failed"}), "control-plane");
  EXPECT_EQ(with("etcd-a", {"annotations: {kubernetes.io/config.mirror: x}"}, ""), "control-plane");
  EXPECT_EQ(with("kube-apiserver-x", {}, "apps/v1 DaemonSet"), "control-plane");
  EXPECT_EQ(with("kube-proxy-a"), "");
  EXPECT_EQ(with("kube-apiserver-proxy-a"), "");
  EXPECT_EQ(with("etcd-exporter-x", {}, "apps/v1 DaemonSet"), "");
}

TEST(Releases, SpareANodeWhoseVolumeTheDumpLacks) {
  EXPECT_THAT(keeps_a(node_doc("a") + pod_doc("store-a", "a", mounting, "apps/v1 DaemonSet")),
              HasSubstr("t/data"));
  EXPECT_THAT(
      keeps_a(
          node_doc("a") +
          "---\n{kind: PersistentVolumeClaim, spec: {volumeName: pv}, metadata: {name: data, namespace: t, "
          "annotations: {volume.kubernetes.io/selected-node: a}}}\n"),
      HasSubstr("t/data"));
}

TEST(Releases, SpareANodeThatIsVirtualByItsSizeOrAnyLabel) {
  EXPECT_EQ(keeps_a(node_doc("a", "bursting.cci.io/node-type: virtual-kubelet")), "virtual-node");
  EXPECT_EQ(keeps_a("---\n{kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 10000, memory: 4Ti, "
                    "pods: 110}}}\n"),
            "virtual-node");
}

TEST(Releases, SpareEveryKindOfVirtualNode) {
  for (const std::string& node :
       {node_doc("a", "type: virtual-kubelet"), node_doc("a", "eks.amazonaws.com/compute-type: fargate"),
        node_doc("a", "liqo.io/type: virtual-node"),
        tainted("key: virtual-kubelet.io/provider, value: azure"),
        node_doc("a", "", {.status = "nodeInfo: {kubeletVersion: v1.25.0-vk-azure-aci-1.6.2}"})}) {
    EXPECT_EQ(keeps_a(node), "virtual-node") << node;
  }
  EXPECT_EQ(keeps_a(node_doc("a", "eks.amazonaws.com/compute-type: ec2")), "");
}

TEST(Releases, AVirtualNodeNeitherGivesNorTakesPods) {
  const Trial trial(node_doc("a", "type: virtual-kubelet") + pair_doc() + anchor_doc() +
                    pod_doc("api-0", "b") + pod_doc("api-1", "b"));
  EXPECT_EQ(trial.verdict_on_move("web-0", "b"), "hold");
  EXPECT_EQ(trial.verdict_on_move("api-0", "a"), "node-state");
  const Inspection found = inspect(trial.snapshot, trial.settings);
  EXPECT_THAT(found.breaches, IsEmpty());
  EXPECT_EQ(found.objectives[Objective::utilization], 3.0 / 8);
}

TEST(Releases, SpareANodeThatHoldsAVolumesData) {
  const std::string a = node_doc(
      "a", "topology.topolvm.io/node: a, openebs.io/nodeid: '7', disk: ssd, topology.kubernetes.io/zone: a");
  const std::string local = claimed + "local: {path: /d}, ";
  const std::string csi = claimed + "csi: {driver: d}, ";
  const std::vector<std::pair<std::string, std::string>> rows = {
      {volume_doc(local + on_a), holds_pv},
      {volume_doc(local + on_a, "Released"), holds_pv},
      {volume_doc(local + on_a + "persistentVolumeReclaimPolicy: Delete", "Failed"), holds_pv},
      {volume_doc(local + only_on("disk", "ssd")), holds_pv},
      {volume_doc(claimed + "hostPath: {path: /d}, " + on_a), holds_pv},
      {volume_doc(csi + only_on("topology.topolvm.io/node", "a")), holds_pv},
      {volume_doc(csi + only_on("openebs.io/nodeid", "'7'")), holds_pv},
      {volume_doc(csi + "nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, "
                        "operator: In, values: [a]}]}]}}"),
       holds_pv},
      {volume_doc("hostPath: {path: /d}") + claim_doc +
           pod_doc("agent-a", "a", mounting, "apps/v1 DaemonSet"),
       holds_pv},
      {volume_doc("hostPath: {path: /d}") +
           "---\n{kind: PersistentVolumeClaim, spec: {volumeName: pv}, metadata: {name: data, annotations: "
           "{volume.kubernetes.io/selected-node: a}}}\n",
       holds_pv},
      {volume_doc(local + on_a) + claim_doc + pod_doc("web-0", "a", mounting) + pod_doc("web-1", "b"),
       "no-other-node: it must stay within reach of pv"},
      {volume_doc("local: {path: /d}, " + on_a, "Available"), ""},
      {volume_doc(local + on_a + "persistentVolumeReclaimPolicy: Delete", "Released"), ""},
      {volume_doc(csi + only_on("topology.kubernetes.io/zone", "a"), "Released"), ""}};
  for (const auto& [storage, blocker] : rows) EXPECT_EQ(keeps_a(a + storage), blocker) << storage;
}

TEST(Releases, SpareEveryHolderOfAReplicatedVolume) {
  const Trial trial(node_doc("a") + anchor_doc() + node_doc("c") + node_doc("d") + claim_doc +
                    volume_doc("csi: {driver: linstor}, " + only_on("kubernetes.io/hostname", "a, c")) +
                    pod_doc("web-0", "a", mounting) + pod_doc("web-1", "b"));
  EXPECT_THAT(trial.released(), ElementsAre("d"));
}

TEST(Releases, WarnOfAHostPathThatCouldBeAnywhere) {
  EXPECT_THAT(Trial(node_doc("a") + volume_doc(claimed + "hostPath: {path: /d}")).warnings,
              ::testing::Contains(HasSubstr("hostPath volumes (pv) have no node affinity")));
}

TEST(Releases, HeedTheMarksOfNodeBoundPods) {
  for (const std::string owner : {"apps/v1 DaemonSet", "v1 Node", "apps.kruise.io/v1alpha1 DaemonSet"}) {
    const auto marked = [&](const std::string& mark) {
      return keeps_a(node_doc("a") + pod_doc("agent-a", "a", {"annotations: {" + mark + "}"}, owner));
    };
    EXPECT_EQ(marked("karpenter.sh/do-not-disrupt: 'true'"), "opted-out") << owner;
    EXPECT_EQ(marked("cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'"), "opted-out") << owner;
    EXPECT_EQ(marked(""), "") << owner;
  }
}

TEST(Releases, LeaveASoundNodeToADaemonSetThatServesFromItsOwnPool) {
  const auto released = [](const Parts& first, const Parts& second, const std::string& more = "") {
    return Trial(node_doc("a") + node_doc("c") + anchor_doc() +
                 pod_doc("gate-a", "a", first, "apps/v1 DaemonSet") +
                 pod_doc("gate-c", "c", second, "apps/v1 DaemonSet") + more)
        .released();
  };
  const Parts port = {.spec = "containers: [{ports: [{hostPort: 443}]}]"};
  EXPECT_THAT(released(port, port), ElementsAre("c"));
  EXPECT_THAT(released({"", port.spec, unready.status}, port), ElementsAre("a"));
  EXPECT_THAT(released({}, {}), ElementsAre("a", "c")) << "it serves nothing";
  EXPECT_THAT(released(port, port, pod_doc("gate-b", "b", port, "apps/v1 DaemonSet")), ElementsAre("a", "c"))
      << "it runs everywhere";
}

TEST(Releases, PriceTheGpusOfResourceSlices) {
  const auto slice = [](int generation, const std::string& devices,
                        const std::string& driver = "gpu.nvidia.com") {
    return "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s}, spec: {driver: " +
           driver + ", nodeName: a, pool: {name: a, generation: " + std::to_string(generation) +
           "}, devices: [" + devices + "]}}\n";
  };
  const auto price = [](const std::string& dump) {
    const Trial trial(dump);
    return inspect(trial.snapshot, trial.settings).objectives[Objective::resource];
  };
  const std::string two = slice(2,
                                "{name: gpu-0, attributes: {uuid: {string: u}}}, {name: gpu-1}, {name: part, "
                                "basic: {attributes: {parentUUID: {string: u}}}}");
  EXPECT_EQ(price(node_doc("a") + two + slice(1, "{name: old}")), 12 + 2 * 30);
  EXPECT_EQ(price(node_doc("a") + slice(1, "{name: eth0}", "dra.net")), 12);
  EXPECT_EQ(price(node_doc("a", "", {.status = "allocatable: {nvidia.com/gpu: 2}"}) + two), 2 * 30);

  const Trial busy(
      node_doc("a") + two + pair_doc({.spec = "resourceClaims: [{name: gpu}]"}) +
      "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: c, namespace: t}, status: "
      "{reservedFor: [{name: web-0}, {name: web-1}], "
      "allocation: {devices: {results: [{driver: gpu.nvidia.com, pool: a, device: gpu-1}]}}}}\n");
  const Inspection::Total gpus = inspect(busy.snapshot, busy.settings).totals.at(1);
  EXPECT_EQ(std::tie(gpus.resource, gpus.allocatable, gpus.requested),
            std::tuple("dra.gpu.nvidia.com/gpu", 2000, 1000));
}

}  // namespace
}  // namespace stowage::testing
