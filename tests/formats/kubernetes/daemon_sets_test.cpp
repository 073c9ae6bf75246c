#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cluster/fingerprint.hpp"
#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage::testing {
namespace {

std::string daemon_set_yaml(std::string_view metadata, std::string_view cpu) {
  return fmt::format(
      "---\n{{kind: DaemonSet, metadata: {{name: tuner, namespace: infra, {}}}, spec: {{template: {{spec: {{"
      "nodeSelector: {{disk: ssd}}, containers: [{{name: main, resources: {{requests: {{cpu: "
      "{}}}}}}}]}}}}}}}}\n",
      metadata, cpu);
}

TEST(DaemonSets, TheNewestTemplateGivesThePodOfANewNode) {
  const Snapshot snapshot = load(node_yaml() + daemon_set_yaml("resourceVersion: '9'", "200m") +
                                 daemon_set_yaml("resourceVersion: '7'", "1"))
                                .snapshot;
  ASSERT_EQ(snapshot.daemon_sets.size(), 1U);
  const Pod& pod = snapshot.daemon_sets.front();
  EXPECT_EQ(pod.workload, "infra/DaemonSet/tuner");
  EXPECT_EQ(pod.requests, (Resources{{"cpu", 200}, {"pods", 1000}}));
  EXPECT_EQ(pod.constraints.node_selector, Selector::equal_to({{"disk", "ssd"}}));
  EXPECT_EQ(fingerprint_of(snapshot), fingerprint_of(load(node_yaml()).snapshot));
}

TEST(DaemonSets, OneThatIsBeingDeletedOrCannotBeReadIsLeftOut) {
  EXPECT_TRUE(load(node_yaml() + daemon_set_yaml("deletionTimestamp: '2026-01-01T00:00:00Z'", "1"))
                  .snapshot.daemon_sets.empty());
  const LoadedSnapshot loaded = load(node_yaml() + daemon_set_yaml("", "plenty"));
  EXPECT_TRUE(loaded.snapshot.daemon_sets.empty());
  EXPECT_THAT(loaded.warnings, ::testing::Contains(::testing::HasSubstr("DaemonSet tuner")));
}

}  // namespace
}  // namespace stowage::testing
