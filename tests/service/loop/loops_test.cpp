#include <gmock/gmock.h>

#include "service/api/metrics.hpp"
#include "service/engine/engine.hpp"
#include "service/loop/stored_forms.hpp"
#include "service/refusal.hpp"
#include "tests/service/loop/sparse_cluster.hpp"
#include "tests/support/files.hpp"

namespace stowage::service {
namespace {

class EngineLoops : public ::testing::Test {
 protected:
  Engine& engine() { return running ? *running : running.emplace(scratch.path() / "db", policy, now); }
  Ledger ledger() { return engine().loops.ledger_of("east"); }
  RoundRecord latest() { return engine().loops.view("east").latest.value(); }

  RoundRecord round() {
    now += Seconds(60);
    RoundDecision decision = loop.decide(cluster.snapshot(), cluster.settings, {ledger(), now, true});
    return engine().loops.record({"east", std::move(decision), loop.sightings()}, now);
  }

  void tell(WorkState state, const std::string& reason = "", std::optional<Effects> effects = {}) {
    const Id work = engine().store.unfinished_work("east").at(0).id;
    engine().report_work("east", work, {state, reason, {}, {}, std::move(effects)}, now);
  }

  testing::Scratch scratch;
  testing::Sketch cluster = testing::sparse_cluster();
  ServicePolicy policy{.loop = LoopPolicy{}};
  Consolidator loop{policy.loop.value(), {}};
  Time now{1'772'452'800};
  std::optional<Engine> running;
};

TEST_F(EngineLoops, AdviceMakesNoPlanAndRepeatsAreOneRecord) {
  policy.loop.value().only_advises = true;
  const RoundRecord first = round();
  EXPECT_EQ(first.state, RoundState::advised);
  EXPECT_EQ(round().id, first.id);
  EXPECT_EQ(latest().until, now);
  EXPECT_THAT(engine().store.plans({}, {}), ::testing::IsEmpty());
  EXPECT_THAT(metrics_of(engine(), now),
              ::testing::HasSubstr("stowage_loop_saving_on_offer{cluster=\"east\"} 3\n"));
}

TEST_F(EngineLoops, RecordsThePromisedSavingAndTheOneThatIsSeenAcrossARestart) {
  const RoundRecord waiting = round();
  EXPECT_EQ(waiting.state, RoundState::waiting);
  engine().proposals.approve(waiting.proposal, now);
  tell(WorkState::started);
  EXPECT_EQ(ledger().moves_in_a_day(now), 3 + 5) << "its repairs may have been made too";
  running.reset();
  tell(WorkState::succeeded, "", Effects{4, {"shop/ReplicaSet/web"}});
  EXPECT_EQ(ledger().moves_in_a_day(now), 4);
  engine().loops.see_price("east", 1.5, now + Seconds(60));
  engine().loops.see_price("east", 9, now + std::chrono::hours(2));
  EXPECT_EQ(latest().state, RoundState::applied);
  EXPECT_EQ(latest().promised, 3);
  EXPECT_EQ(latest().seen, 2.5);
}

TEST_F(EngineLoops, ARoundWaitsAgainWhenItsApprovalIsWithdrawn) {
  const Id plan = round().proposal;
  engine().proposals.approve(plan, now);
  EXPECT_THAT(engine().proposals.withdraw(plan, now).account.why, ::testing::HasSubstr("The price falls"));
  tell(WorkState::cancelled, "it was called off");
  EXPECT_EQ(latest().state, RoundState::waiting);
}

TEST_F(EngineLoops, AFailedApplyStopsItUntilItIsResumedAndAnOutdatedOneDoesNot) {
  policy.auto_apply = true;
  round();
  tell(WorkState::cancelled, "the cluster changed");
  EXPECT_EQ(round().state, RoundState::applying);
  tell(WorkState::failed, "web never came up");
  running.reset();
  EXPECT_EQ(round().state, RoundState::stopped);
  EXPECT_EQ(latest().reason, "an apply failed: web never came up");
  engine().loops.resume("east", now);
  EXPECT_EQ(round().state, RoundState::applying);
}

TEST_F(EngineLoops, TheNodesOfARejectedPlanAreNotProposedAgainThatDay) {
  engine().proposals.reject(round().proposal, now);
  EXPECT_EQ(latest().state, RoundState::rejected);
  now += std::chrono::hours(23);
  EXPECT_EQ(round().releases, 1);
}

TEST_F(EngineLoops, APauseCallsItsPlanOffAndAnAnnotationOutranksACommand) {
  const Id plan = round().proposal;
  engine().loops.annotate("east", "an upgrade", "", now);
  EXPECT_THROW(engine().proposals.approve(plan, now), Refusal);
  EXPECT_THROW(engine().loops.resume("east", now), Refusal);
  EXPECT_THAT(round().reason, ::testing::EndsWith("stowage/paused: an upgrade"));
  engine().loops.annotate("east", "", "", now);
  engine().proposals.approve(round().proposal, now);
  tell(WorkState::started);
  engine().loops.pause("east", now);
  EXPECT_TRUE(engine().store.unfinished_work("east").at(0).cancelled);
}

TEST_F(EngineLoops, AFormerLeaderDropsThePlanThatItsSuccessorHasDealtWith) {
  policy.auto_apply = true;
  RoundRecord theirs = round();
  tell(WorkState::started);
  theirs.state = RoundState::dropped;
  engine().loops.restore({"east", stored_form(Ledger{.stopped = "why"})}, {theirs}, now);
  EXPECT_THAT(engine().store.unfinished_work("east"), ::testing::IsEmpty());
  EXPECT_THAT(engine().store.rounds({.limit = 9}), ::testing::SizeIs(1));
  EXPECT_EQ(ledger().stopped, "why");
}

TEST_F(EngineLoops, ASuccessorUsesNoPlansNumberAgainAndSaysWhatItsPlanIsWorth) {
  engine().loops.restore({"east", stored_form(Ledger{.last_plan = 7})}, {}, now);
  EXPECT_EQ(round().proposal, 8);
  EXPECT_THAT(engine().proposals.get(8).reason,
              ::testing::StartsWith("The price falls by 75.0%, as it releases"));
}

TEST_F(EngineLoops, OldRoundsGoWithTheirPlans) {
  engine().proposals.reject(round().proposal, now);
  engine().loops.pause("east", now);
  round();
  engine().tick(now + std::chrono::days(29));
  EXPECT_THAT(engine().store.rounds({.limit = 9}), ::testing::SizeIs(2));
  engine().tick(now + std::chrono::days(31));
  EXPECT_THAT(engine().store.rounds({.limit = 9}), ::testing::ElementsAre(latest()));
  EXPECT_THAT(engine().store.plans({}, {}), ::testing::IsEmpty());
}

TEST_F(EngineLoops, TheJobsOfRelease01AreKeptUntilAnOperatorSetsATime) {
  std::filesystem::copy_file(testing::source_path("tests/service/release_0_1.db"), scratch.path() / "db");
  const Id work = engine().store.unfinished_work("east").at(0).id;
  tell(WorkState::succeeded);
  engine().tick(now += std::chrono::days(400));
  engine().tick(now += std::chrono::days(400));
  EXPECT_TRUE(engine().store.job(1));

  running.reset();
  policy.keep = std::chrono::days(7);
  engine().tick(now);
  engine().tick(now + std::chrono::days(6));
  EXPECT_TRUE(engine().store.job(1));
  engine().tick(now + std::chrono::days(7));
  EXPECT_FALSE(engine().store.job(1));
  EXPECT_FALSE(engine().store.job_with_key("first"));
  EXPECT_FALSE(engine().store.work(work));
  EXPECT_TRUE(engine().store.job(2));
}

}  // namespace
}  // namespace stowage::service
