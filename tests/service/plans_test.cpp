#include <gmock/gmock.h>

#include "service/obsolete_plans.hpp"
#include "service/refusal.hpp"
#include "tests/service/small_cluster.hpp"

namespace stowage::service {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class ServicePlans : public ::testing::Test {
 protected:
  /// The node n0 is dead, and has one of web's two pods and a pod of no controller.
  static std::string stricken(const std::string& name = "web-1", bool is_dead = true) {
    std::string snapshot = testing::cluster_json(3, 4,
                                                 testing::pod_json(name, "n0", 1, "web") +
                                                     testing::pod_json("web-2", "n1", 1, "web") +
                                                     testing::pod_json("bare", "n0", 1));
    return is_dead ? snapshot.replace(snapshot.find("True"), 4, "False") : snapshot;
  }

  static std::string loaded(double cores) {
    return testing::cluster_json(2, 4,
                                 testing::pod_json("web-1", "n0", 0.25, "web") +
                                     testing::pod_json("web-2", "n1", 0.25, "web") +
                                     testing::pod_json("bare", "n0", cores));
  }

  std::shared_ptr<const ClusterInput> input_of(const std::string& snapshot) const {
    return read_report("east", snapshot, 1 << 20, {}, {}, engine.policy).input;
  }

  PlanRecord propose(const std::string& snapshot = stricken()) {
    return engine.proposals.get(engine.proposals.add(upkeep_plans(*input_of(snapshot)).at(0), now));
  }

  void tell(Id work, WorkState state) { engine.report_work("east", work, {state}, now); }

  Time now{1000};
  Engine engine{std::nullopt, {}, now};
};

TEST_F(ServicePlans, ARecoverySaysWhyAndWhatItLeaves) {
  const PlanAccount account = propose().account;
  EXPECT_EQ(account.why, "The node n0 is fatal (not Ready).");
  EXPECT_THAT(account.undone, ElementsAre(HasSubstr("shop/bare stays on n0: it is held")));
}

TEST_F(ServicePlans, ARebalancingSaysWhyAndWhatItLeaves) {
  const PlanAccount account = propose(loaded(3.4)).account;
  EXPECT_EQ(account.why, "1 node is loaded above 80%: n0 at 91%.");
  EXPECT_THAT(account.undone, ElementsAre(HasSubstr("n0 stays at 85% of its cpu: 1 pod held")));
}

TEST_F(ServicePlans, ARoundsPlanNamesThePodsThatItLeavesOnFatalNodes) {
  const auto input = input_of(stricken());
  const PlanAccount account = account_of(Plan{.waves = {{{"shop/web-1", "n0", "n2"}}}},
                                         pods_on_fatal_nodes(input->snapshot, input->settings));
  EXPECT_THAT(account.undone, ElementsAre("shop/bare stays on the fatal node n0"));
  EXPECT_THAT(account.fatal_nodes, ElementsAre("n0"));
}

TEST_F(ServicePlans, APlanIsObsoleteOnceItsCauseOrItsPodHasGone) {
  const PlanRecord recovery = propose();
  EXPECT_EQ(why_obsolete(recovery, input_of(stricken())->snapshot), "");
  EXPECT_EQ(why_obsolete(recovery, input_of(stricken("web-1", false))->snapshot), "n0 is no longer fatal");
  EXPECT_THAT(why_obsolete(recovery, input_of(stricken("web-3"))->snapshot), HasSubstr("shop/web-1"));
  const PlanRecord rebalancing = propose(loaded(3.4));
  EXPECT_EQ(why_obsolete(rebalancing, input_of(loaded(3.3))->snapshot), "");
  EXPECT_EQ(why_obsolete(rebalancing, input_of(loaded(1))->snapshot), "n0 is no longer overloaded");
}

TEST_F(ServicePlans, ALaterPlanMakesAWaitingOneOfItsKindObsolete) {
  const Id first = propose().id;
  const Id other = propose(loaded(3.4)).id;
  propose(stricken("web-3"));
  EXPECT_THAT([&] { engine.proposals.approve(first, now); },
              ThrowsMessage<Refusal>(HasSubstr("obsolete, as plan 3")));
  EXPECT_EQ(engine.proposals.get(other).state, PlanState::waiting);
}

TEST_F(ServicePlans, AnApprovalMakesOnlyThePlansThatMoveItsPodsObsolete) {
  const auto add_as = [&](const char* kind, const char* pod) {
    PlanRecord plan = upkeep_plans(*input_of(stricken(pod))).at(0);
    plan.kind = plan.steps = kind;
    return engine.proposals.add(std::move(plan), now);
  };
  const Id recovery = add_as("recovery", "web-1");
  const Id duties = add_as("duties", "web-1");
  const Id other = add_as("rebalancing", "web-3");
  engine.proposals.approve(recovery, now);
  EXPECT_THAT(
      [&] { engine.proposals.approve(duties, now); },
      ThrowsMessage<Refusal>(HasSubstr("obsolete, as plan 1 was approved, and also moves shop/web-1")));
  EXPECT_EQ(engine.proposals.approve(other, now).state, PlanState::approved);
}

TEST_F(ServicePlans, AWithdrawnPlanCannotStartAndCanBeApprovedAgain) {
  const Id id = propose().id;
  engine.proposals.approve(id, now);
  EXPECT_EQ(engine.proposals.withdraw(id, now).state, PlanState::waiting);
  EXPECT_THROW(tell(1, WorkState::started), Refusal);
  engine.proposals.approve(id, now);
  tell(1, WorkState::cancelled);
  EXPECT_EQ(engine.proposals.get(id).state, PlanState::approved);

  tell(2, WorkState::started);
  EXPECT_THAT([&] { engine.proposals.withdraw(id, now); },
              ThrowsMessage<Refusal>(HasSubstr("has started it")));
  engine.proposals.drop_as_obsolete(id, "its own moves have been made", now);
  tell(2, WorkState::succeeded);
  EXPECT_EQ(engine.proposals.get(id).state, PlanState::applied);
}

TEST_F(ServicePlans, NoDecisionOverridesOneThatItHasNotSeen) {
  const PlanRecord seen = propose();
  const PlanRecord approved = engine.proposals.approve(seen.id, now, seen.revision);
  EXPECT_THAT([&] { engine.proposals.reject(seen.id, now, seen.revision); },
              ThrowsMessage<Refusal>(HasSubstr("it has been approved")));
  const PlanRecord withdrawn = engine.proposals.withdraw(seen.id, now, approved.revision);
  EXPECT_THAT([&] { engine.proposals.approve(seen.id, now, seen.revision); },
              ThrowsMessage<Refusal>(HasSubstr("withdrawn")));
  EXPECT_EQ(engine.proposals.reject(seen.id, now, withdrawn.revision).state, PlanState::rejected);
}

}  // namespace
}  // namespace stowage::service
