// Each file of cases/ is a small cluster on which release 0.1 made a harmful plan, or gave a wrong figure.
#include <gmock/gmock.h>

#include "cluster/fingerprint.hpp"
#include "optimizer/checkpoint.hpp"
#include "optimizer/optimize.hpp"
#include "planner/inspect.hpp"
#include "planner/verify.hpp"
#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "tests/safety/trial.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

Trial known_case(const std::string& name, const std::string& config = "") {
  return Trial(contents_of(source_path("tests/safety/cases/" + name + ".json")), config);
}

TEST(KnownCases, TheirNodesStayAndSayWhy) {
  struct Row {
    std::string name;
    std::string node;
    std::string blocker;
  };
  const std::vector<Row> rows = {
      {"etcd-nodes", "etcd-2", "control-plane"},
      {"controlplane-label", "cp1", "control-plane"},
      {"local-volume-of-daemonset", "a", "local-volume: it holds the data of pv-d0"},
      {"local-volume-retained", "a", "local-volume: it holds the data of pv-d0"},
      {"marked-daemonset", "a", "opted-out"},
      {"run-once-pods", "a", "unknown-controller: argoproj.io/Workflow"},
      {"per-node-operator-pod", "a", "unknown-controller: longhorn.io/InstanceManager"},
      {"csi-driver-absent", "a", "volume-driver: the node lacks its volume's driver, fs.example.com"},
      {"other-architecture", "x86", "cross-architecture: it is not known to run on arm64"},
      {"degraded-quorum", "a", "degraded: its StatefulSet is short of a member, and has no budget"}};
  for (const auto& [name, node, blocker] : rows) {
    SCOPED_TRACE(name);
    const Trial trial = known_case(name);
    EXPECT_THAT(trial.released(), IsEmpty());
    EXPECT_EQ(trial.blocker(node), blocker);
    EXPECT_EQ(trial.verdict_on_release({node}), "release");
    const auto stays = ::testing::Each(::testing::Each(::testing::Field(&Move::from, ::testing::Ne(node))));
    EXPECT_THAT(recover(trial.snapshot, trial.settings, {{node}, {}, true}).plan.waves, stays);
    EXPECT_THAT(rebalance(trial.snapshot, trial.settings, {.threshold = 0.24}).plan.waves, stays);
  }
}

TEST(KnownCases, WhatIsAllowedMoves) {
  EXPECT_THAT(known_case("other-architecture", "allow: cross-architecture").released(), ElementsAre("x86"));
  EXPECT_THAT(known_case("degraded-quorum", "allow: degraded").released(), ElementsAre("a"));
  EXPECT_EQ(known_case("run-once-pods", "controllers: argoproj.io/Workflow").blocker("a"), "job");
  EXPECT_THAT(known_case("run-once-pods", "{allow: job, controllers: [argoproj.io/Workflow]}").released(),
              ElementsAre("a"));
  EXPECT_THAT(known_case("per-node-operator-pod", "allow: sole-replica,job,local-storage,degraded").moved(),
              IsEmpty());
}

TEST(KnownCases, AnIngressPoolKeepsOneOfItsNodes) {
  const Trial trial = known_case("last-daemonset-pods");
  EXPECT_THAT(trial.released(), ElementsAre("edge-2"));
  EXPECT_EQ(trial.blocker("edge-1"), "standby: its DaemonSet serves from this pool, and needs a node of it");
  EXPECT_EQ(trial.verdict_on_release({"edge-1"}), "valid");
  EXPECT_EQ(trial.verdict_on_release({"edge-1", "edge-2"}), "release");
}

TEST(KnownCases, AWaveTakesItsShareOfTheReadyReplicas) {
  const Trial trial = known_case("all-ready-in-one-wave");
  EXPECT_THAT(trial.released(), ElementsAre("a"));
  for (const Plan& plan : trial.plans()) EXPECT_THAT(plan.waves, ::testing::Each(SizeIs(1)));
  const Plan both{.waves = {{{"t/web-0", "a", "b"}, {"t/web-1", "a", "b"}}}};
  EXPECT_EQ(verify(trial.snapshot, trial.settings, both).violation.value().rule, "replicas");
}

TEST(KnownCases, AVirtualNodeHasNoPriceAndNoSupply) {
  const Trial trial = known_case("virtual-node", "price_per_node: 1");
  const Inspection found = inspect(trial.snapshot, trial.settings);
  EXPECT_EQ(found.objectives[Objective::resource], 26);
  EXPECT_EQ(found.totals.at(0).allocatable, 16'000);
  EXPECT_TRUE(found.relative_prices);
  EXPECT_THAT(trial.released(), IsEmpty());
  EXPECT_EQ(trial.blocker("virtual-node-aci"), "virtual-node");
}

TEST(KnownCases, AnEphemeralVolumeCountsAsAnEmptyDir) {
  EXPECT_EQ(known_case("ephemeral-volume").blocker("a"), "empty-dir: tmp");
  EXPECT_THAT(known_case("ephemeral-volume", "allow: empty-dir").released(), ElementsAre("a"));
  EXPECT_THAT(known_case("ephemeral-volume", "allow: local-storage").released(), ElementsAre("a"));
}

TEST(KnownCases, ACheckpointWithPlansThatAreNowRefusedIsNotCarriedOn) {
  // As release 0.1 would have written it: of these settings, and with plans that cross architectures.
  const Trial loose = known_case("other-architecture", "allow: cross-architecture");
  const Trial strict = known_case("other-architecture");
  std::string bytes;
  optimize(loose.snapshot, loose.settings,
           {.threads = 1, .save_checkpoint = [&](std::string_view saved) { bytes = saved; }});
  Checkpoint old = decode_checkpoint(bytes);
  old.settings = fingerprint_of(strict.settings);
  std::vector<std::string> warnings;
  const auto resumed =
      optimize(strict.snapshot, strict.settings,
               {.threads = 1, .resume_from = encode(old), .warn = [&](const std::string& text) {
                  warnings.push_back(text);
                }});
  EXPECT_THAT(warnings, ElementsAre(::testing::HasSubstr("starts anew")));
  EXPECT_THAT(resumed.steps, ::testing::Each(::testing::Field(&PlanSteps::waves, IsEmpty())));
}

}  // namespace
}  // namespace stowage::testing
