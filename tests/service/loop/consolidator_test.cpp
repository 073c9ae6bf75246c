#include "service/loop/consolidator.hpp"

#include <gmock/gmock.h>

#include "optimizer/optimize.hpp"
#include "planner/verify.hpp"
#include "service/loop/stored_forms.hpp"
#include "service/loop/worth.hpp"
#include "tests/service/loop/sparse_cluster.hpp"

namespace stowage::service {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class LoopRounds : public ::testing::Test {
 protected:
  RoundDecision round_on(const Snapshot& snapshot) {
    RoundDecision decision = loop.decide(snapshot, cluster.settings, situation);
    if (decision.plan) {
      EXPECT_FALSE(verify(snapshot, decision.plan->settings.value(), *decision.plan).violation);
    }
    return decision;
  }

  RoundDecision round() { return round_on(cluster.snapshot()); }
  Plan plan() { return round().plan.value(); }

  std::string refusal() {
    const RoundDecision decision = round();
    EXPECT_FALSE(decision.plan) << decision.round.reason;
    return std::string(name_of(decision.round.state)) + ": " + decision.round.reason;
  }

  void add_pod_that_fits_nowhere() {
    cluster.add_type("large", 16, 64, 2);
    cluster.add_pod("big-1", "", 12);
  }

  testing::Sketch cluster = testing::sparse_cluster();
  LoopPolicy policy;
  Consolidator loop{policy, {}};
  Situation situation{.now = Time(1'772'452'800), .has_provider = true};  // A Monday's noon.
  Ledger& ledger = situation.ledger;
};

TEST_F(LoopRounds, ActsOnceAndThenLeavesAnUnchangedClusterAlone) {
  policy.cooldown = policy.node_cooldown = 0s;
  const RoundDecision first = round();
  EXPECT_THAT(first.plan.value().release, SizeIs(3));
  EXPECT_EQ(first.round.promised, 3);
  const Snapshot packed = after(cluster.snapshot(), first.plan.value());
  for (int each = 0; each < 12 * 8; ++each) {
    situation.now += policy.interval;
    ASSERT_FALSE(round_on(packed).plan);
  }
  EXPECT_LE(loop.searches(), 6);
}

TEST_F(LoopRounds, WarnsOfAPlanThatEmptiesAZone) {
  const auto warning = ::testing::Contains(HasSubstr("a plan leaves no node in zone-"));
  Snapshot snapshot = cluster.snapshot();
  for (Node& node : snapshot.nodes) node.zone = "zone-" + node.name;
  EXPECT_THAT(round_on(snapshot).warnings, warning);
  for (Node& node : snapshot.nodes) node.zone = "zone-a";
  const RoundDecision in_one = Consolidator(policy, {}).decide(snapshot, cluster.settings, situation);
  ASSERT_TRUE(in_one.plan);
  EXPECT_THAT(in_one.warnings, ::testing::Not(warning));
}

TEST_F(LoopRounds, SearchesAgainAtOnceWhenThePriceHasRisenForTheWork) {
  policy.look_ahead = 0s;
  for (const char* node : {"a", "b", "c", "d"}) cluster.add_pod(std::string("filler") + node + "-1", node, 4);
  EXPECT_THAT(refusal(), HasSubstr("no plan is cheaper. Nodes are held: 4 by sole-replica"));
  situation.now += policy.interval;
  EXPECT_TRUE(round_on(testing::sparse_cluster().snapshot()).plan);
}

TEST_F(LoopRounds, AThinnedFrontIsStillOneToStartFrom) {
  cluster.settings.search = {};
  const Snapshot snapshot = cluster.snapshot();
  const stowage::Run whole = optimize(snapshot, cluster.settings);
  const stowage::Run thinned = thinned_for_rounds(whole, 0);
  EXPECT_LT(thinned.steps.size(), whole.steps.size());
  const stowage::Run mended = optimize(snapshot, cluster.settings, {.start_from = &thinned});
  EXPECT_EQ(mended.summary.evaluations, 0);
  EXPECT_EQ(mended.summary.plans.at(pick_worthwhile(mended.summary, {.most_moves = 9}).id).nodes, 1);
}

TEST_F(LoopRounds, ASavingMustPassTheThreshold) {
  policy.min_saving = 0.8;
  EXPECT_THAT(refusal(), HasSubstr("a plan would save 75.0%, under the least of 80%"));
}

TEST_F(LoopRounds, ASavingMustPayForTheMoves) {
  cluster.settings.choose.steady.move = 1.5;
  EXPECT_THAT(refusal(), HasSubstr("does not pay for its 3 moves"));
}

TEST_F(LoopRounds, KeepsWithinTheDaysMoves) {
  policy.moves_a_day = {3, 0};
  ledger.moves[situation.now - 23h] = 2;
  const RoundDecision decision = round();
  EXPECT_EQ(decision.round.moves, 1);
  EXPECT_EQ(decision.round.most_moves, 1);
  ledger.moves[situation.now] = 1;
  EXPECT_THAT(refusal(), HasSubstr("the day's budget of 3 moves is spent"));
  situation.now += 1h;
  EXPECT_EQ(round().round.moves, 2);
}

TEST_F(LoopRounds, AWorkloadThatWasMovedStaysUntilItsCooldownEnds) {
  ledger.end({}, Effects{1, {"web"}}, policy, situation.now);
  situation.now += policy.cooldown - 1s;
  EXPECT_THAT(refusal(), HasSubstr("The cooldown holds 1 workload"));
  situation.now += 1s;
  EXPECT_THAT(plan().release, SizeIs(3));
}

TEST_F(LoopRounds, ACooldownOutlastsARollout) {
  ledger.end({}, Effects{1, {"shop/ReplicaSet/web-old"}}, policy, situation.now);
  for (const char* name : {"web-1", "web-2", "web-3", "web-4"}) {
    cluster.pod(name).workload = "shop/ReplicaSet/web-new";
    cluster.pod(name).labels["pod-template-hash"] = "new";
  }
  EXPECT_THAT(refusal(), HasSubstr("The cooldown holds 1 workload"));
}

TEST_F(LoopRounds, ANewNodeIsKeptForItsCooldownAndAnEmptyOneThenNeedsNoThreshold) {
  policy.min_saving = 1;
  refusal();
  cluster.add_node("new").price = 0.01;
  situation.now += 1min;
  refusal();
  situation.now += policy.node_cooldown;
  EXPECT_THAT(plan().release, ElementsAre("new"));
}

TEST_F(LoopRounds, ConsolidatesOnlyInAWindowAndEndsWithIt) {
  policy.windows = Windows({"Mon 22:00-23:00"}, "Europe/Berlin");
  EXPECT_THAT(refusal(), HasSubstr("the next window opens on Mon 22:00 Europe/Berlin"));
  situation.now += 9h;
  EXPECT_EQ(round().round.deadline, situation.now + 1h);
}

TEST_F(LoopRounds, DoesNotReleaseAtNightWhatTheMorningNeeds) {
  testing::Sketch day = testing::sparse_cluster();
  for (int pod = 5; pod <= 12; ++pod) day.add_pod("web-" + std::to_string(pod), pod % 2 == 0 ? "a" : "b");
  situation.only_duties = true;
  round_on(day.snapshot());
  situation.only_duties = false;
  situation.now += 12h;
  // As after a restart.
  Consolidator successor(policy, parse_sightings(stored_form(loop.sightings())));
  const RoundDecision night = successor.decide(cluster.snapshot(), cluster.settings, situation);
  EXPECT_THAT(night.plan.value().release, SizeIs(2));
  EXPECT_THAT(night.round.reason, HasSubstr("Room is kept for 8 further replicas by Tue 12:00 UTC"));
  EXPECT_EQ(night.plan.value().settings, cluster.settings);
}

TEST_F(LoopRounds, APendingPodGetsANodeOutsideTheWindowAndNothingIsReleased) {
  policy.windows = Windows({"Sun"}, "UTC");
  cluster.add_node("empty").price = 1;
  add_pod_that_fits_nowhere();
  const RoundDecision decision = round();
  EXPECT_EQ(decision.round.kind, "duties");
  EXPECT_THAT(decision.plan.value().provision, SizeIs(1));
  EXPECT_THAT(decision.plan.value().release, IsEmpty());
  situation.has_provider = false;
  EXPECT_THAT(refusal(), HasSubstr("the next window"));
}

TEST_F(LoopRounds, BuysNoFleetForAMistypedCountOfReplicas) {
  cluster.add_type("large", 16, 64, 2);
  cluster.add_replicas("big", std::vector<std::string>(10, ""), {}, 12);
  EXPECT_EQ(refusal(),
            "stopped: Pending pods need 10 nodes, which would take the price 500% over its usual highest, "
            "and --max-growth is 100%");
  policy.max_growth = 5;
  EXPECT_THAT(plan().provision, SizeIs(10));
}

TEST_F(LoopRounds, BuysAnotherTypeWhileTheCloudHasNoneOfTheBest) {
  add_pod_that_fits_nowhere();
  cluster.add_type("dearer", 16, 64, 3);
  ledger.end({}, Effects{.scarce = {"large"}}, policy, situation.now);
  EXPECT_EQ(plan().provision.at(0).instance_type, "dearer");
  situation.now += 1h;
  EXPECT_EQ(plan().provision.at(0).instance_type, "large");
}

TEST_F(LoopRounds, DoesNotFillEmptyNodesThatWillSoonGoAnyway) {
  for (const char* pod : {"web-1", "web-2", "web-3", "web-4"}) cluster.pod(pod).requests["cpu"] = 5000;
  refusal();
  for (const char* name : {"e", "f"}) cluster.add_node(name).price = 1;
  situation.now += policy.interval;
  EXPECT_THAT(refusal(), HasSubstr("no plan is cheaper"));
}

TEST_F(LoopRounds, DoesItsDutiesButNoMoreWhileUsageIsUnknown) {
  situation.doubt = "usage cannot be measured";
  EXPECT_EQ(refusal(), "stopped: usage cannot be measured");
  add_pod_that_fits_nowhere();
  EXPECT_EQ(round().round.kind, "duties");
}

TEST_F(LoopRounds, APendingPodIsLeftToAnAutoscalerAtFirst) {
  add_pod_that_fits_nowhere();
  cluster.add_pod("cluster-autoscaler-1", "a", 0.1).labels["app"] = "cluster-autoscaler";
  EXPECT_THAT(refusal(), HasSubstr("an autoscaler may be adding nodes for big-1"));
  situation.now += 10min;
  EXPECT_EQ(round().round.kind, "duties");
}

TEST_F(LoopRounds, APendingPodThatFitsIsTheSchedulers) {
  policy.windows = Windows({"Sun"}, "UTC");
  cluster.add_pod("web-5", "");
  EXPECT_THAT(refusal(), HasSubstr("the next window"));
}

TEST_F(LoopRounds, AFatalNodeIsEmptiedWhateverElseHoldsAndConsolidationWaitsForTheGrade) {
  policy.windows = Windows({"Sun"}, "UTC");
  refusal();
  policy.moves_a_day = {0, 0};
  ledger.workloads["web"] = situation.now + 1h;
  cluster.node("a").ready = false;
  EXPECT_EQ(refusal(), "idle: it waits to see whether a recovers");
  situation.now += 1min;
  EXPECT_THAT(testing::moves_of(plan()), ElementsAre(::testing::StartsWith("web-1 a>")));
  cluster.pod("web-1").opted_out = true;
  EXPECT_EQ(refusal(), "stopped: the cluster's grade fell from healthy to warning, for a");
  EXPECT_EQ(round().stop, "");
  cluster.node("a").ready = true;
  EXPECT_THAT(refusal(), HasSubstr("idle"));
}

TEST_F(LoopRounds, StopsForGoodWhenTheGradeFallsJustAfterAnApply) {
  ledger.ended = situation.now - 5min;
  cluster.node("a").alerts = {{"Hot"}};
  ledger.stopped = round().stop;
  EXPECT_THAT(refusal(), HasSubstr("stopped: just after an apply, the cluster's grade fell"));
  ledger.resume(situation.now);
  EXPECT_TRUE(round().plan);
}

TEST_F(LoopRounds, APlanOfDutiesNamesWhatGoesDown) {
  cluster.settings.allow = {.holds = {Hold::sole_replica}};
  cluster.add_deployment("mail", {"a"});
  cluster.node("a").alerts = {{"DiskFailing", Severity::p0}};
  round();
  situation.now += 1min;
  EXPECT_THAT(plan().notes.outages, ElementsAre(HasSubstr("mail")));
}

TEST_F(LoopRounds, MovesNothingWhenMostNodesAreFatal) {
  for (const char* node : {"a", "b", "c"}) cluster.node(node).ready = false;
  EXPECT_THAT(refusal(), HasSubstr("stopped: the cluster's grade is fatal, for a, b, c"));
}

TEST_F(LoopRounds, NodesThatComeAndGoDoNotLowerTheGrade) {
  ledger.ended = situation.now;
  cluster.add_node("starting").ready = false;
  cluster.add_node("going").ready = false;
  cluster.node("going").cordoned = true;
  EXPECT_EQ(round().grade, Grade::healthy);
}

TEST_F(LoopRounds, LeavesAnothersCordonAloneAndOpensItsOwnForAPendingPod) {
  policy.min_saving = 1;
  for (const char* name : {"ours", "theirs"}) {
    cluster.add_node(name, 16).cordoned = true;
    cluster.node(name).price = 1;
  }
  ledger.released = {"ours"};
  EXPECT_THAT(plan().release, ElementsAre("ours"));
  situation.has_provider = false;
  situation.can_reopen = true;
  refusal();
  ledger.paused = true;
  cluster.add_pod("big-1", "", 12);
  EXPECT_THAT(round().reopen, ElementsAre("ours"));
}

}  // namespace
}  // namespace stowage::service
