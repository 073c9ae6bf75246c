#include "planner/verify.hpp"

#include <gtest/gtest.h>

#include "planner/random.hpp"
#include "tests/planner/verify_fixture.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

TEST_F(Verify, RoomThatAWaveFreesServesOnlyLaterWaves) {
  add_pod("web-1", "a", 8);
  add_pod("db-1", "b", 8);
  const std::string full =
      "1 capacity: web-1 cannot go to b: not enough cpu: requests of 16 against a limit of 8";
  EXPECT_EQ(fault({{"db-1 b>c", "web-1 a>b"}}), full);
  EXPECT_EQ(fault({{"web-1 a>b", "db-1 b>a"}}), full);
  EXPECT_EQ(fault({{"db-1 b>c"}, {"web-1 a>b"}}), valid);
}

TEST_F(Verify, APendingDaemonThatIsOptedOutKeepsItsNode) {
  Pod& agent = add_pod("agent-1", "");
  agent.node_bound = agent.opted_out = true;
  agent.constraints.node_affinity = nodes_with(host_key, {"a"});
  EXPECT_EQ(fault({{"agent-1 >a"}}, {"a"}), "0 release: a cannot be released: agent-1 is opted out");
  EXPECT_EQ(fault({{"agent-1 >a"}}, {"b"}), valid);
}

TEST_F(Verify, AReleasedNodeMayServeAsTheThirdOfASwap) {
  add_pod("web-1", "a", 8);
  add_pod("db-1", "b", 8);
  EXPECT_EQ(fault({{"db-1 b>c"}, {"web-1 a>b"}, {"db-1 c>a"}}, {"c"}), valid);
}

TEST_F(Verify, PortsAndAntiAffinityAreFreeWithinTheWave) {
  add_pod("web-1", "a").constraints = {.anti_affinity = {pods_of("db")}, .host_ports = {{80}}};
  add_pod("db-1", "b").constraints.host_ports = {{80}};
  EXPECT_EQ(fault({{"web-1 a>b", "db-1 b>a"}}), valid);
}

TEST_F(Verify, PodsArePlacedInTheOrderListed) {
  add_pod("web-1", "a").constraints.affinity = {pods_of("db")};
  add_pod("db-1", "a");
  EXPECT_EQ(fault({{"db-1 a>b", "web-1 a>b"}}), valid);
  EXPECT_EQ(fault({{"web-1 a>b", "db-1 a>b"}}),
            "1 pod-affinity: web-1 cannot go to b: no running pod that it needs is in the node's "
            "kubernetes.io/hostname");
}

TEST_F(Verify, AWaveEvictsAQuarterOfTheReadyReplicasAndAtLeastOne) {
  add_replicas("web", {"a", "a", "a", "a", "a", "a", "a", "", "c"});
  terminate(pod("web-9"));
  EXPECT_EQ(fault({{"web-1 a>b", "web-8 >b"}, {"web-2 a>b"}}), valid);
  EXPECT_EQ(fault({{"web-8 >b"}, {"web-1 a>b", "web-2 a>b"}}),
            "2 replicas: web-2 is one too many: a wave may evict 1 of its workload's 7 Ready replicas");
  pod("web-8").node = "a";
  EXPECT_NE(fault({{"web-1 a>b", "web-2 a>b"}}), valid);
  pod("web-8").ready = true;
  EXPECT_EQ(fault({{"web-1 a>b", "web-2 a>b"}}), valid);
  EXPECT_EQ(fault({{"web-1 a>b", "web-2 a>b", "web-3 a>b"}}),
            "1 replicas: web-3 is one too many: a wave may evict 2 of its workload's 8 Ready replicas");
}

TEST_F(Verify, ABudgetSpansWorkloadsAndComesBackEachWave) {
  for (const char* name : {"web-1", "db-1", "cache-1"}) add_pod(name, "a");
  rest.budgets = {{"all", "shop", Selector{}, 2}};
  EXPECT_EQ(fault({{"web-1 a>b", "db-1 a>b"}, {"cache-1 a>b"}}), valid);
  EXPECT_EQ(fault({{"web-1 a>b", "db-1 a>b", "cache-1 a>b"}}),
            "1 budget: cache-1 is one too many: budget all allows 2 at a time");
}

TEST_F(Verify, HeldPodsStay) {
  add_pod("web-1", "a").local_storage = true;
  add_budget("pdb", "web", 0);
  EXPECT_EQ(fault({{"web-1 a>b"}}),
            "1 hold: web-1 is held: budget (pdb allows no disruption), local-storage");
  add_pod("db-1", "a");
  node("b").do_not_disrupt = true;
  EXPECT_EQ(fault({{"db-1 a>b"}, {"db-1 b>c"}}), "2 hold: db-1 is held: opted-out, by its node");
}

TEST_F(Verify, AMoveMustBeOne) {
  add_pod("web-1", "a");
  add_pod("new-1", "");
  EXPECT_EQ(fault({{"web-1 a>a"}}), "1 wave: web-1 is already on a");
  EXPECT_EQ(fault({{"web-1 a>b", "web-1 a>c"}}), "1 wave: web-1 moves twice in one wave");
  EXPECT_EQ(fault({{"new-1 >b"}, {"new-1 b>c"}}), "2 wave: new-1 was Pending, and may be placed only once");
}

TEST_F(Verify, APodThatSticksKeepsItsRoomPortsAndAntiAffinity) {
  Pod& sticky = add_pod("web-1", "a", 6);
  sticky.finalizers = {"example.com/keep"};
  sticky.constraints = {.anti_affinity = {pods_of("shy")}, .host_ports = {{80}}};
  add_pod("big-1", "b", 3);
  add_pod("shy-1", "b");
  add_pod("proxy-1", "b").constraints.host_ports = {{80}};
  const auto follow = [&](const char* move) { return fault({{"web-1 a>c"}, {move}}); };
  EXPECT_EQ(follow("big-1 b>a"),
            "2 capacity: big-1 cannot go to a: not enough cpu: requests of 9 against a limit of 8");
  EXPECT_EQ(follow("proxy-1 b>a"), "2 host-port: proxy-1 cannot go to a: host port 80/TCP is taken");
  EXPECT_EQ(follow("shy-1 b>a"),
            "2 pod-anti-affinity: shy-1 cannot go to a: it may not share a kubernetes.io/hostname with an "
            "evicted pod that is expected to stick");
  EXPECT_EQ(follow("web-1 c>a"), "2 wave: web-1 is expected to stick when evicted, and may move only once");
  EXPECT_EQ(fault({{"web-1 a>c"}}, {"a"}), valid);
  sticky.finalizers.clear();
  for (const char* move : {"big-1 b>a", "proxy-1 b>a", "shy-1 b>a", "web-1 c>a"})
    EXPECT_EQ(follow(move), valid);
}

TEST_F(Verify, CleanupNeedsLeaveAndFreesRoomAtOnce) {
  terminate(add_pod("old-1", "a", 8), 3600);
  add_pod("web-1", "b");
  EXPECT_EQ(fault({}, {}, {"old-1"}), "0 cleanup: old-1 may not be cleared: that needs --allow cleanup");
  settings.allow.cleanup = true;
  EXPECT_EQ(fault({{"web-1 b>a"}}, {}, {"old-1"}), valid);
  EXPECT_EQ(fault({}, {}, {"old-1", "old-1"}), "0 cleanup: old-1 is cleared twice");
}

TEST_F(Verify, OnlyStuckPodsThatAreSafeToClearAreCleared) {
  settings.allow.cleanup = true;
  node("c").ready = false;
  add_pod("web-1", "a").constraints.affinity = {pods_of("cache")};
  terminate(add_pod("prompt-1", "a"), 330);
  terminate(add_pod("late-1", "a"), 331);
  terminate(add_pod("kept-1", "a")).finalizers = {"example.com/keep"};
  terminate(add_pod("cache-1", "a"), 3600);
  terminate(add_pod("lost-1", "c"));
  terminate(add_pod("db-0", "c")).controller = Controller::stateful_set;
  EXPECT_EQ(fault({}, {}, {"late-1", "kept-1", "lost-1"}), valid);
  for (const auto& [name, why] : std::map<std::string, std::string>{
           {"web-1", "it is not Terminating"},
           {"prompt-1", "it is stopping normally"},
           {"cache-1", "another pod's required affinity names it"},
           {"db-0", "its StatefulSet has no replacement yet, and the node may still be running it"}}) {
    EXPECT_EQ(fault({}, {}, {name}), ("0 cleanup: " + name).append(" may not be cleared: ").append(why));
  }
}

TEST_F(Verify, AReleasedNodeHoldsOnlyNodeBoundAndTerminatingPods) {
  add_pod("agent-1", "a").node_bound = true;
  terminate(add_pod("old-1", "a"));
  add_pod("web-1", "a");
  EXPECT_EQ(fault({}, {"a"}), "0 release: a cannot be released: it still holds web-1");
  EXPECT_EQ(fault({{"web-1 a>b"}}, {"a", "c"}), valid);
}

TEST_F(Verify, SomeNodesAreNeverReleased) {
  node("a").control_plane = true;
  node("b").scale_down_disabled = true;
  node("c").do_not_disrupt = true;
  add_node("d").ready = false;
  terminate(add_pod("db-0", "d")).controller = Controller::stateful_set;
  EXPECT_EQ(fault({}, {"a"}), "0 release: a cannot be released: it is a control-plane node");
  EXPECT_EQ(fault({}, {"b"}), "0 release: b cannot be released: it is opted out");
  EXPECT_EQ(fault({}, {"c"}), "0 release: c cannot be released: it is opted out");
  EXPECT_EQ(fault({}, {"d"}),
            "0 release: d cannot be released: it is not Ready, and holds a StatefulSet's pod");
}

TEST_F(Verify, TheKeptNodesLeaveTheReserve) {
  add_pod("web-1", "a", 6);
  add_pod("giant-1", "", 100);
  settings.limits.reserve = 0.25;
  EXPECT_EQ(fault({}, {"b", "c"}), valid);
  add_pod("agent-1", "a", 1).node_bound = true;
  EXPECT_EQ(fault({}, {"b", "c"}), "0 reserve: the kept nodes supply 7 of cpu, and the reserve needs 7.5");
  EXPECT_EQ(fault({}, {"c"}), valid);
  node("b").ready = false;
  EXPECT_NE(fault({}, {"c"}), valid);
  settings.limits.reserve = 100;
  EXPECT_EQ(fault({}, {"b"}), valid);
}

TEST_F(Verify, NoPodEndsWithoutTheCompanyThatItHad) {
  add_pod("web-1", "a").constraints.affinity = {pods_of("db")};
  add_pod("db-1", "a");
  const std::string stranded = "0 pod-affinity: web-1 loses the pod that its required affinity names";
  EXPECT_EQ(fault({{"db-1 a>b"}}), stranded);
  EXPECT_EQ(fault({{"db-1 a>b"}, {"web-1 a>b"}}), valid);
  pod("web-1").node_bound = true;
  EXPECT_EQ(fault({{"db-1 a>b"}}), stranded);
  EXPECT_EQ(fault({{"db-1 a>b"}}, {"a"}), stranded);
  pod("web-1").node = "c";
  EXPECT_EQ(fault({{"db-1 a>b"}}), valid);
}

TEST_F(Verify, ReleasingANodeTakesItsNodeBoundCompanyAway) {
  add_pod("web-1", "a").constraints.affinity = {pods_of("agent", zone_key)};
  add_pod("agent-1", "b").node_bound = true;
  EXPECT_EQ(fault({}, {"b"}), "0 pod-affinity: web-1 loses the pod that its required affinity names");
  pod("web-1").node_bound = true;
  EXPECT_EQ(fault({}, {"a", "b"}), valid);
}

TEST_F(Verify, WhatIsAlreadyBrokenMayStayButNotRecur) {
  add_replicas("web", {"a", "a"}, {.anti_affinity = {pods_of("web")}}, 5);
  EXPECT_EQ(fault({}, {"b"}), valid);
  EXPECT_EQ(fault({{"web-1 a>b"}, {"web-1 b>a"}}),
            "2 capacity: web-1 cannot go to a: not enough cpu: requests of 10 against a limit of 8");
}

TEST_F(Verify, APlanForAnotherSnapshotIsStale) {
  settings.allow.holds.insert(Hold::degraded);
  add_replicas("web", {"a", ""});
  EXPECT_EQ(fault({{"web-9 a>b"}}), "1 stale: web-9 is no live pod of the snapshot");
  EXPECT_EQ(fault({{"web-1 a>z"}}), "1 stale: z is no node of the snapshot");
  EXPECT_EQ(fault({{"web-1 a>b"}, {"web-1 a>c"}}), "2 stale: web-1 is on b, not on a");
  EXPECT_EQ(fault({{"web-1 >b"}}), "1 stale: web-1 is on a, not Pending");
  EXPECT_EQ(fault({{"web-2 a>b"}}), "1 stale: web-2 is Pending, not on a");
  EXPECT_EQ(fault({}, {"z"}), "0 stale: z is no node of the snapshot");
  EXPECT_EQ(fault({}, {}, {"old-1"}), "0 stale: old-1 is no live pod of the snapshot");
  Plan plan = plan_of({{"web-1 a>b"}});
  plan.waves[0][0].uid = "another";
  EXPECT_EQ(verify(snapshot(), settings, plan).violation.value().message,
            "web-1 has been replaced: its UID is not the plan's");
}

TEST_F(Verify, SummarisesAValidPlanAndGivesTheClusterAfterIt) {
  node("c").ready = false;
  add_replicas("web", {"a", "", "", "c"});
  add_pod("agent-1", "a").node_bound = true;
  terminate(add_pod("old-1", "b"), 3600);
  settings.allow = {{Hold::sole_replica, Hold::degraded}, true};
  const Plan plan = plan_of({{"web-1 a>b"}, {"web-2 >b"}}, {"a"}, {"old-1"});
  const PlanSummary summary = verify(snapshot(), settings, plan).summary;
  EXPECT_EQ(summary, (PlanSummary{.nodes = 2,
                                  .moves = 1,
                                  .waves = 2,
                                  .left_pending = 1,
                                  .left_on_fatal_nodes = 1,
                                  .objectives = summary.objectives,
                                  .exposure = summary.exposure}));
  const Snapshot later = after(snapshot(), plan);
  std::string places;
  for (const Pod& each : later.pods) places += each.name + ">" + each.node + " ";
  EXPECT_EQ(places, "web-1>b web-2>b web-3> web-4>c ");
  EXPECT_FALSE(later.find_node("a"));
  EXPECT_TRUE(later.pods[1].ready);
}

/// Adds a random step to a plan. Most such steps break a rule.
void extend(Plan& plan, const Snapshot& snapshot, Random& random) {
  const Pod& pod = snapshot.pods[random.below(snapshot.pods.size())];
  const std::string& node = snapshot.nodes[random.below(snapshot.nodes.size())].name;
  if (pod.terminating()) return plan.cleanup.push_back(pod.name);
  if (random.one_in(6)) return plan.release.push_back(node);
  std::string from = pod.node;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave) from = move.pod == pod.name ? move.to : from;
  }
  if (plan.waves.empty() || random.one_in(5)) plan.waves.emplace_back();
  plan.waves.back().push_back(
      {.pod = pod.name, .from = from, .to = node, .start_first = pod.may_start_first && !random.one_in(3)});
}

TEST(VerifyProperty, AgreesWithTheOracleOnRandomPlans) {
  std::size_t valid_moves = 0;
  std::ptrdiff_t starting_first = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    const auto [snapshot, settings] = seed % 3 == 0 ? random_cluster(seed) : guarded_cluster(seed);
    Random random(seed);
    Plan plan;
    for (int step = 0; step < 40; ++step) {
      Plan longer = plan;
      extend(longer, snapshot, random);
      const auto violation = verify(snapshot, settings, longer).violation;
      const std::string fault = Oracle(snapshot, settings).replay(longer);
      ASSERT_EQ(!violation, fault.empty())
          << "seed " << seed << ": " << (violation ? violation->message : fault);
      if (!violation) plan = longer;
    }
    valid_moves += moves_of(plan).size();
    for (const Wave& wave : plan.waves) starting_first += std::ranges::count_if(wave, &Move::start_first);
  }
  EXPECT_GT(starting_first, 50);
  EXPECT_GT(valid_moves, 100U);
}

}  // namespace
}  // namespace stowage::testing
