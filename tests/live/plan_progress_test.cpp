#include "live/apply/plan_progress.hpp"

#include <gmock/gmock.h>

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Plan plan_with_every_step() {
  Plan plan;
  plan.fingerprint = "f00";
  plan.cleanup = {"s/x", "s/y"};
  plan.waves = {{Move{"s/p", "a", "b", "u1"}, Move{"s/q", "", "b"}}, {}, {Move{"s/p", "b", "c", "u1"}}};
  plan.release = {"a", "d"};
  return plan;
}

// An apply that 0.1 began is resumed by these.
TEST(PlanProgress, HasTheIdAndTheMarksOfTheFirstRelease) {
  const Plan plan = plan_with_every_step();
  PlanProgress progress(plan);
  progress.skip_clean_up();
  EXPECT_EQ(progress.id(), "c899fae9ecca1ecf");
  EXPECT_EQ(progress.moves().at(2).mark, "c899fae9ecca1ecf-2");
}

TEST(PlanProgress, TakesEachStepOfThePlan) {
  const Plan plan = plan_with_every_step();
  PlanProgress progress(plan);
  using Kind = MoveState::Kind;
  std::vector<std::pair<Kind, int>> moves;
  for (const MoveState& move : progress.moves()) moves.emplace_back(move.kind, move.report.wave);
  EXPECT_THAT(moves, ElementsAre(std::pair(Kind::eviction, 1), std::pair(Kind::pending, 1),
                                 std::pair(Kind::eviction, 3)));
  EXPECT_THAT(progress.nodes_to_release(), ElementsAre("a", "d"));
  EXPECT_THAT(progress.pods_to_clear(), ElementsAre("s/x", "s/y"));
  progress.skip_clean_up();
  EXPECT_THAT(progress.pods_to_clear(), IsEmpty());
  EXPECT_THAT(progress.steps().front(), IsEmpty());
}

TEST(PlanProgress, TellsAPlanThatStartsFirstFromOneThatDoesNot) {
  Plan plan = plan_with_every_step();
  plan.waves[0][0].start_first = true;
  EXPECT_NE(PlanProgress(plan).id(), PlanProgress(plan_with_every_step()).id());
}

TEST(PlanProgress, KeepsItsIdAndWhatHasEndedWhenTheRestIsReplaced) {
  PlanProgress progress(plan_with_every_step());
  const std::string id = progress.id();
  progress.end(progress.moves().front(), nullptr);
  progress.replace_rest(1, {.waves = {{Move{"s/r", "a", "c", "u2"}}}, .release = {"a"}}, "r1");
  EXPECT_EQ(progress.id(), id);
  ASSERT_EQ(progress.moves().size(), 2);
  EXPECT_EQ(progress.moves().front().planned().pod, "s/p");
  EXPECT_EQ(progress.moves().back().report.wave, 2);
  EXPECT_EQ(progress.uid_of(progress.moves().back()), "u2");
  EXPECT_THAT(progress.nodes_to_release(), ElementsAre("a"));
}

}  // namespace
}  // namespace stowage::testing
