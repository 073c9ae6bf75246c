#include <algorithm>

#include <gtest/gtest.h>

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

struct Storage {
  std::string volume_spec;
  std::string volume_labels;
  std::string claim_spec;
  std::string claim_metadata;
};

Snapshot with(const Storage& storage) {
  return testing::load(testing::node_yaml() +
                       testing::pod_yaml("", "volumes: [{name: a, persistentVolumeClaim: {claimName: db}}]") +
                       "---\n{kind: PersistentVolume, metadata: {name: disk, labels: {" +
                       storage.volume_labels + "}}, spec: {" + storage.volume_spec +
                       "}}\n---\n{kind: PersistentVolumeClaim, metadata: {name: db, namespace: shop, " +
                       storage.claim_metadata + "}, spec: {volumeName: disk, " + storage.claim_spec + "}}\n")
      .snapshot;
}

TEST(Storage, ReachesTheNodesThatTheSchedulerAllows) {
  const std::string zone = "topology.kubernetes.io/zone";
  const std::string beta = "failure-domain.beta.kubernetes.io/zone";
  const std::string affinity =
      "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: "
      "[r]}]}]}}";
  struct Case {
    Storage storage;
    Labels node;
    bool reached;
  };
  const std::vector<Case> cases = {{{affinity}, {{"rack", "r"}}, true},
                                   {{affinity}, {{"rack", "s"}}, false},
                                   {{affinity, zone + ": a"}, {{"rack", "r"}, {zone, "b"}}, false},
                                   {{"", zone + ": a__b"}, {{zone, "b"}}, true},
                                   {{"", zone + ": a__b"}, {{zone, "c"}}, false},
                                   {{"", beta + ": a"}, {{zone, "a"}}, true},
                                   {{"", beta + ": a"}, {{zone, "a"}, {beta, "b"}}, false},
                                   {{"", zone + ": a"}, {{beta, "a"}}, false},
                                   {{"", zone + ": a"}, {}, true}};
  for (const Case& each : cases) {
    const Volume volume = with(each.storage).volumes.at("shop/db");
    EXPECT_EQ(std::ranges::all_of(volume.reach,
                                  [&](const NodeAffinity& reach) { return reach.matches("n1", each.node); }),
              each.reached)
        << ::testing::PrintToString(each.node) << each.storage.volume_labels;
  }
}

TEST(Storage, KnowsDriversAndAccessModes) {
  const std::vector<std::pair<Storage, Volume>> cases = {
      {{"csi: {driver: d}, accessModes: [ReadWriteOnce]"}, {"disk", {}, "d", true}},
      {{"awsElasticBlockStore: {}"}, {"disk", {}, "ebs.csi.aws.com", true}},
      {{"accessModes: [ReadWriteMany]"}, {"disk", {}, "", false}},
      {{"accessModes: [ReadWriteOnce, ReadOnlyMany]", "", "accessModes: [ReadOnlyMany]"},
       {"disk", {}, "", false}},
      {{"accessModes: [ReadWriteMany]", "", "accessModes: [ReadWriteOncePod]"}, {"disk", {}, "", true}}};
  for (const auto& [storage, volume] : cases) {
    EXPECT_TRUE(with(storage).volumes.at("shop/db") == volume) << storage.volume_spec;
  }
}

TEST(Storage, LeavesOutAClaimThatANewPodMightNotUse) {
  const std::vector<Storage> cases = {
      {"claimRef: {namespace: shop, name: other}"},
      {"nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Like}]}]}}"},
      {.claim_metadata = "deletionTimestamp: '2025-01-01T00:00:00Z'"}};
  for (const Storage& storage : cases) EXPECT_TRUE(with(storage).volumes.empty()) << storage.volume_spec;
}

TEST(Storage, AClaimedHostPathIsLocalData) {
  EXPECT_TRUE(with({"hostPath: {path: /a}"}).pods.at(0).local_storage);
  EXPECT_FALSE(with({"nfs: {path: /a}"}).pods.at(0).local_storage);
}

}  // namespace
}  // namespace stowage
