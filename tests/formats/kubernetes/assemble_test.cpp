#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using testing::load;
using testing::node_yaml;
using testing::pod_yaml;

std::string budget_yaml(const std::string& spec, const std::string& status) {
  return "---\n{kind: PodDisruptionBudget, metadata: {name: b, namespace: shop, generation: 2}, spec: {" +
         spec + "}, status: {" + status + "}}\n";
}

std::string term_yaml(const std::string& kind, const std::string& term) {
  return "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}";
}

TEST(Assemble, ListsThePodsWhoseNewestCopyHasFailed) {
  const std::string owner = ", ownerReferences: [{kind: Job, name: etl, controller: true}]";
  const Snapshot snapshot =
      load(node_yaml() + pod_yaml("name: d", "nodeName: gone", "phase: Failed") +
           pod_yaml("name: a, resourceVersion: 2" + owner, "", "phase: Failed") +
           pod_yaml("name: a, resourceVersion: 1" + owner) +
           pod_yaml("name: b, resourceVersion: 1", "", "phase: Failed") +
           pod_yaml("name: b, resourceVersion: 2") + pod_yaml("name: c", "", "phase: Succeeded"))
          .snapshot;
  EXPECT_EQ(snapshot.failed,
            (std::vector<FailedPod>{{"shop/a", "shop/Job/etl", "n1"}, {"shop/d", "", "gone"}}));
  ASSERT_EQ(snapshot.pods.size(), 1);
  EXPECT_EQ(snapshot.pods[0].name, "shop/b");
}

TEST(Assemble, ReadsBudgets) {
  struct Case {
    std::string spec;
    std::string status;
    std::optional<Selector> selector;
    int allowed;
  };
  const std::vector<Case> cases = {
      {"selector: {matchLabels: {a: b}}", "disruptionsAllowed: 2, observedGeneration: 2",
       Selector::equal_to({{"a", "b"}}), 2},
      {"", "disruptionsAllowed: 1", std::nullopt, 1},
      {"selector: {}", "disruptionsAllowed: 2, observedGeneration: 1", Selector{}, 0},
      {"selector: {}, maxUnavailable: 1", "", Selector{}, 0},
      {"selector: {matchExpressions: [{key: a, operator: Like}]}", "disruptionsAllowed: 2", Selector{}, 0}};
  for (const auto& [spec, status, selector, allowed] : cases) {
    const Budget expected{"shop/b", "shop", selector, allowed};
    EXPECT_TRUE(load(node_yaml() + budget_yaml(spec, status)).snapshot.budgets.at(0) == expected)
        << spec << status;
  }
}

TEST(Assemble, KeepsTheNewestCopyInAnyOrder) {
  std::vector<std::string> documents = {node_yaml() + node_yaml(),
                                        pod_yaml("resourceVersion: 9", "priority: 1", "phase: Running"),
                                        pod_yaml("resourceVersion: 10", "priority: 2", "phase: Running"),
                                        pod_yaml("name: job, resourceVersion: 1", "", "phase: Running"),
                                        pod_yaml("name: job, resourceVersion: 2", "", "phase: Succeeded")};
  std::ranges::sort(documents);
  const auto load_all = [&] {
    return load(std::accumulate(documents.begin(), documents.end(), std::string()));
  };
  const LoadedSnapshot first = load_all();
  ASSERT_EQ(first.snapshot.pods.size(), 1);
  EXPECT_EQ(first.snapshot.pods[0].priority, 2);
  while (std::ranges::next_permutation(documents).found) {
    const LoadedSnapshot other = load_all();
    ASSERT_TRUE(other.snapshot == first.snapshot);
    ASSERT_EQ(other.warnings, first.warnings);
  }
}

TEST(Assemble, RefusesCopiesOfOneAgeThatDiffer) {
  EXPECT_THAT(testing::refusal_to_load(node_yaml() + node_yaml("", "unschedulable: true")),
              HasSubstr("Node n1: differs from its copy"));
}

TEST(Assemble, SaysWhatToAdd) {
  const std::string whole = node_yaml() + budget_yaml("", "disruptionsAllowed: 1");
  const std::string claimer = pod_yaml("", "volumes: [{name: a, persistentVolumeClaim: {claimName: db}}]");
  const std::string claim =
      "---\n{kind: PersistentVolumeClaim, metadata: {name: db, namespace: shop}, spec: {volumeName: v}}\n";
  const std::string volume = "---\n{kind: PersistentVolume, metadata: {name: v}, spec: {csi: {driver: d}}}\n";
  EXPECT_TRUE(load(whole + pod_yaml()).warnings.empty());
  EXPECT_TRUE(
      load(node_yaml() + pod_yaml() + "---\n{kind: PodDisruptionBudgetList, items: []}").warnings.empty());

  const std::vector<std::pair<std::string, std::string>> cases = {
      {whole, "kubectl get pods -A"},
      {pod_yaml("", "nodeName: ''"), "no nodes"},
      {node_yaml() + pod_yaml(), "kubectl get pdb -A"},
      {node_yaml() + budget_yaml("", ""), "PodDisruptionBudget shop/b has no status"},
      {node_yaml("", "", "allocatable: {cpu: 1}"), "no status.allocatable.pods (n1)"},
      {whole + pod_yaml() + pod_yaml(), "Duplicate Pod objects (shop/web)"},
      {whole + pod_yaml("", R"(nodeName: "n\e2")"), R"(Missing Node objects (n\x1b2))"},
      {whole + claimer, "Missing PersistentVolumeClaim objects (shop/db)"},
      {whole + claimer + claim, "Missing PersistentVolume objects (v)"},
      {whole + claimer + claim + volume, "kubectl get csinodes"},
      {whole + "---\nmetadata: {name: a}\n", "left out 1 of its objects"}};
  for (const auto& [dump, warning] : cases) EXPECT_THAT(load(dump).warnings, Contains(HasSubstr(warning)));
}

TEST(Assemble, HoldsPodsWhoseRulesInvolveAPodOnAnUnlistedNode) {
  const std::string selects = "labelSelector: {matchLabels: {app: a}}, topologyKey: ";
  const std::string by_zone = term_yaml("podAntiAffinity", selects + "zone");
  const std::string by_host = term_yaml("podAntiAffinity", selects + "kubernetes.io/hostname");
  struct Case {
    std::string listed;
    std::string lost;
    bool held;
  };
  const std::vector<Case> cases = {
      {"", "", false},
      {by_zone, "", true},
      {"", by_zone, true},
      {by_host, by_host, false},
      {term_yaml("podAntiAffinity", selects + "zone, namespaces: [other]"), "", false},
      {term_yaml("podAntiAffinity", "topologyKey: zone, labelSelector: {matchLabels: {app: b}}"), "", false},
      {term_yaml("podAffinity", selects + "zone"), "", true},
      {"topologySpreadConstraints: [{" + selects + "zone}]", "", true},
      {"topologySpreadConstraints: [{" + selects + "zone, whenUnsatisfiable: ScheduleAnyway}]", "", false}};
  for (const auto& [listed, lost, held] : cases) {
    const Snapshot snapshot = load(node_yaml() + pod_yaml("labels: {app: a}", listed) +
                                   pod_yaml("name: lost, labels: {app: a}", "nodeName: n2, " + lost))
                                  .snapshot;
    ASSERT_EQ(snapshot.pods.size(), 1);
    EXPECT_EQ(!snapshot.pods[0].unsupported.empty(), held) << listed << " / " << lost;
  }
}

TEST(Assemble, AssumesTheStrictestOfUnlistedNamespaces) {
  const std::string term =
      "topologyKey: zone, labelSelector: {}, namespaceSelector: {matchLabels: {team: a}}";
  const std::string dump = node_yaml() + pod_yaml("name: a", term_yaml("podAntiAffinity", term)) +
                           pod_yaml("name: b", term_yaml("podAffinity", term));
  const LoadedSnapshot without = load(dump);
  EXPECT_THAT(without.snapshot.pods.at(0).constraints.anti_affinity.at(0).namespaces, Contains("shop"));
  EXPECT_FALSE(without.snapshot.pods.at(1).unsupported.empty());
  EXPECT_THAT(without.warnings, Contains(HasSubstr("kubectl get namespaces")));

  const Snapshot with =
      load(dump + "---\n{kind: Namespace, metadata: {name: shop, labels: {team: b}}}").snapshot;
  EXPECT_TRUE(with.pods.at(0).constraints.anti_affinity.at(0).namespaces.empty());
  EXPECT_TRUE(with.pods.at(1).unsupported.empty());
  EXPECT_EQ(with.namespaces.at("shop"), (Labels{{"kubernetes.io/metadata.name", "shop"}, {"team", "b"}}));
}

TEST(Assemble, HoldsAStatefulSetsPodsBehindOneThatIsNotReady) {
  std::string dump = node_yaml();
  for (const std::string ordinal : {"1", "2", "10"}) {
    dump += pod_yaml(
        "name: db-" + ordinal + ", ownerReferences: [{kind: StatefulSet, name: db, controller: true}]", "",
        ordinal == "2" ? "conditions: [{type: Ready, status: 'False'}]" : "");
  }
  const Snapshot snapshot = load(dump).snapshot;
  std::vector<std::string> held;
  for (const Pod& pod : snapshot.pods) {
    if (!pod.unsupported.empty()) held.push_back(pod.name);
  }
  EXPECT_EQ(held, std::vector<std::string>{"shop/db-10"});
}

}  // namespace
}  // namespace stowage
