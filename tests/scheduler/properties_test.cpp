// What the schedulers promise, on random clusters. The oracle shares no code with them.

#include <algorithm>

#include <gtest/gtest.h>

#include "optimizer/optimize.hpp"
#include "planner/random.hpp"
#include "planner/verify.hpp"
#include "scheduler/queue_standings.hpp"
#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "tests/scheduler/jobs.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

std::string oracle_on(const Scenario& scenario, const Plan& plan) {
  const Snapshot grown = with_created_pods(scenario.snapshot, plan.creates);
  return Oracle(grown, scenario.settings).replay(plan);
}

/// Each is like one of the cluster's pods, rules and labels included.
std::vector<Job> random_jobs(const Snapshot& snapshot, Random& random) {
  std::vector<Job> jobs;
  for (int i = random.below(4); i >= 0; --i) {
    Job& each = jobs.emplace_back(job("new" + std::to_string(i), 1 + random.below(8)));
    each.pod = random.pick(snapshot.pods);
    each.pod.claims.clear();
    each.gang = random.one_in(4);
    each.one_per_node = random.one_in(4);
  }
  return jobs;
}

/// Two partitions beside the default one, of which `lent` is non-exclusive, and three queues.
void add_tenancy(Scenario& scenario, Random& random) {
  const Names labels = {"", "", "lent", "own"};
  const Names queues = {"default", "x", "y"};
  for (Node& node : scenario.snapshot.nodes) node.labels["part"] = random.pick(labels);
  std::map<std::string, std::pair<std::string, std::string>> by_workload;
  for (Pod& pod : scenario.snapshot.pods) {
    const auto [queue, label] =
        by_workload.try_emplace(pod.workload, random.pick(queues), random.pick(labels)).first->second;
    pod.labels[std::string(queue_label)] = queue;
    pod.labels[std::string(partition_label)] = label;
  }
  const QueueShare share{0.3, 0.3 + 0.1 * random.below(7)};
  scenario.settings.partitions = {"part", "", {"lent"}};
  scenario.settings.queues = {
      {.name = "default", .share = share},
      {.name = "team",
       .share = share,
       .partitions = {{"lent", share}, {"own", share}},
       .queues = {{.name = "x", .share = share}, {.name = "y", .labels = Names{"own"}}}}};
}

/// No queue ends over its maximum, in any resource, unless it started there.
void expect_maxima_kept(const Scenario& scenario, const Plan& plan) {
  const QueueReport before = queue_standings(scenario.snapshot, scenario.settings);
  for (const PartitionStanding& partition :
       queue_standings(after(scenario.snapshot, plan), scenario.settings).partitions) {
    const auto earlier = std::ranges::find(before.partitions, partition.label, &PartitionStanding::label);
    for (std::size_t queue = 1; queue < partition.queues.size(); ++queue) {
      const QueueStanding& now = partition.queues[queue];
      const QueueStanding& then = earlier->queues[queue];
      for (const auto& [resource, used] : now.used) {
        if (now.maximum_share == 1 || !now.accessible || then.used.at(resource) > then.maximum.at(resource))
          continue;
        // Health is graded afresh after the plan, which can change the supply.
        if (plan.release.empty() && now.maximum != then.maximum) continue;
        EXPECT_LE(used, now.maximum.at(resource)) << now.queue << " " << partition.label << " " << resource;
      }
    }
  }
}

TEST(SchedulerProperties, EveryPlacementIsLegalAndGangsAreWhole) {
  int placed_in_all = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    const Scenario scenario = random_cluster(seed);
    Random random(seed);
    const std::vector<Job> jobs = random_jobs(scenario.snapshot, random);
    const Placed placed = place(scenario.snapshot, scenario.settings, jobs);
    ASSERT_EQ(oracle_on(scenario, placed.plan), "") << "seed " << seed;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const JobResult& result = placed.jobs[i];
      placed_in_all += result.placed;
      EXPECT_TRUE(!jobs[i].gang || result.placed == 0 || result.waiting() == 0) << "seed " << seed;
      EXPECT_TRUE(!jobs[i].one_per_node || result.nodes == result.placed) << "seed " << seed;
      int counted = 0;
      for (const Obstacle& each : result.obstacles) counted += each.nodes;
      const bool explains = result.waiting() > 0 && result.refusal.empty();
      EXPECT_EQ(counted, explains ? std::ssize(scenario.snapshot.nodes) : 0) << "seed " << seed;
    }
  }
  EXPECT_GT(placed_in_all, 300);
}

TEST(SchedulerProperties, CountsDifferByAtMostOneWhereRoomAllows) {
  for (int seed = 0; seed < seeds(200); ++seed) {
    Random random(seed);
    Sketch cluster;
    for (int i = random.below(12); i >= 0; --i)
      cluster.add_node("n" + std::to_string(i), 1 + random.below(16), 32, std::to_string(random.below(3)));
    std::vector<Job> jobs;
    for (int i = random.below(4); i >= 0; --i)
      jobs.push_back(job("j" + std::to_string(i), random.below(30), 0.5 * (1 + random.below(4))));
    const Placed placed = place_on(cluster, jobs);
    std::map<std::string, Amount> free;
    for (const Node& node : cluster.snapshot().nodes) free[node.name] = node.allocatable.at("cpu");
    for (const Job& each : jobs) {
      std::map<std::string, int> counts;
      int most = 0;
      for (const std::string& node : targets_of(placed, each.name)) {
        most = std::max(most, ++counts[node]);
        free[node] -= each.pod.requests.at("cpu");
      }
      const bool whole = std::ssize(targets_of(placed, each.name)) == each.replicas;
      for (const auto& [node, left] : free) {
        EXPECT_TRUE(left < each.pod.requests.at("cpu") || (whole && counts[node] >= most - 1))
            << "seed " << seed;
      }
    }
  }
}

TEST(SchedulerProperties, RecoveryIsLegalAndJoinsNoSibling) {
  int replaced = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    const Scenario scenario = random_cluster(seed);
    const Failures failures = seed % 2 == 0 ? Failures{} : Failures{{scenario.snapshot.nodes[0].name}};
    const Recovered result = recover(scenario.snapshot, scenario.settings, failures);
    ASSERT_EQ(oracle_on(scenario, result.plan), "") << "seed " << seed;
    const Snapshot later = after(scenario.snapshot, result.plan);
    for (const Replacement& each : result.replacements) {
      if (each.to.empty()) continue;
      ++replaced;
      const std::string& workload = later.pods[later.find_pod(each.pod).value()].workload;
      EXPECT_EQ(1, std::ranges::count_if(later.pods,
                                         [&](const Pod& pod) {
                                           return pod.node == each.to && pod.workload == workload &&
                                                  !pod.terminating();
                                         }))
          << "seed " << seed;
    }
  }
  EXPECT_GT(replaced, 30);
}

TEST(SchedulerProperties, RebalancingIsLegalHeatsNoNodeAndLeavesNothingToDo) {
  int moves = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    Scenario scenario = random_cluster(seed);
    // A pod is Ready once it has moved, which could free its siblings from these two.
    scenario.settings.allow.holds.insert({Hold::degraded, Hold::cross_architecture});
    const Balance balance{0.4 + 0.1 * (seed % 5), seed % 3 == 0 ? std::optional(0.4) : std::nullopt};
    const Rebalanced first = rebalance(scenario.snapshot, scenario.settings, balance);
    ASSERT_EQ(oracle_on(scenario, first.plan), "") << "seed " << seed;
    moves += first.summary.moves;
    const Rebalanced second = rebalance(after(scenario.snapshot, first.plan), scenario.settings, balance);
    EXPECT_EQ(second.summary.moves, 0) << "seed " << seed;
    for (const HotNode& hot : second.hot_nodes) {
      const auto earlier = std::ranges::find(first.hot_nodes, hot.node, &HotNode::node);
      EXPECT_TRUE(earlier != first.hot_nodes.end() && earlier->stays_hot) << "seed " << seed;
    }
  }
  EXPECT_GT(moves, 30);
}

TEST(SchedulerProperties, NoPlacementSpansPartitionsOrPassesAMaximum) {
  int borrowed = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    SCOPED_TRACE(seed);
    Scenario scenario = random_cluster(seed);
    Random random(seed);
    add_tenancy(scenario, random);
    const std::vector<Job> jobs = random_jobs(scenario.snapshot, random);
    const Placed placed = place(scenario.snapshot, scenario.settings, jobs);
    ASSERT_EQ(oracle_on(scenario, placed.plan), "");
    expect_maxima_kept(scenario, placed.plan);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const JobResult& result = placed.jobs[i];
      const std::string& asked = jobs[i].pod.labels.at(std::string(partition_label));
      borrowed += result.borrowed ? 1 : 0;
      EXPECT_TRUE(result.placed == 0 || result.partition == asked ||
                  (asked.empty() && result.partition == "lent"));
      for (const Move& move : result.placed == 0 ? Wave{} : placed.plan.waves.at(0)) {
        if (move.pod.find(jobs[i].name) == std::string::npos) continue;
        EXPECT_EQ(scenario.snapshot.nodes[scenario.snapshot.find_node(move.to).value()].labels.at("part"),
                  result.partition);
      }
    }
  }
  EXPECT_GT(borrowed, 3);
}

TEST(SchedulerProperties, OptimizedPlansKeepMaximaAndGuidedPlacementLetsThemFollow) {
  for (int seed = 0; seed < seeds(30); ++seed) {
    SCOPED_TRACE(seed);
    Scenario scenario = random_cluster(seed);
    Random random(seed);
    if (seed % 2 == 0) add_tenancy(scenario, random);
    scenario.settings.limits.reserve = 0;
    scenario.settings.search = {.evaluations = 4, .effort = 0.02};
    const stowage::Run run = optimize(scenario.snapshot, scenario.settings,
                                      {.threads = 1, .warn = [](const std::string& warning) {
                                         EXPECT_EQ(warning.find("refused"), std::string::npos) << warning;
                                       }});
    Plan chosen = named_plan(run.summary, run.roster, 1, run.steps.at(1));
    expect_maxima_kept(scenario, chosen);
    const Placed placed =
        place(scenario.snapshot, scenario.settings, std::vector{job("new", 12, 0.5)}, {&chosen});
    chosen.release.clear();
    const Verdict verdict = verify(after(scenario.snapshot, placed.plan), scenario.settings, chosen);
    EXPECT_FALSE(verdict.violation) << verdict.violation->message;
  }
}

}  // namespace
}  // namespace stowage::testing
