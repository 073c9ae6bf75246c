#include <deque>
#include <set>

#include "cluster/input_error.hpp"
#include "planner/bounds/whole_nodes.hpp"
#include "planner/outcome.hpp"
#include "planner/planner.hpp"
#include "tests/optimizer/fronts.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

bool dominates(const PlanSummary& a, const PlanSummary& b) {
  return a.id != b.id && a.moves <= b.moves && std::ranges::all_of(all_objectives, [&](Objective each) {
           return sense_of(each) * (a.objectives[each] - b.objectives[each]) <= 0;
         });
}

void expect_a_front(const RunSummary& summary) {
  const auto front = std::span(summary.plans).subspan(1);
  for (const auto& [name, greedy] : summary.baselines) {
    const auto duties = [](const PlanSummary& plan) {
      return std::pair(plan.left_pending, plan.left_on_fatal_nodes);
    };
    EXPECT_TRUE(duties(front[0]) != duties(greedy) ||
                std::ranges::any_of(front,
                                    [&](const PlanSummary& plan) {
                                      return plan.objectives[Objective::resource] <=
                                                 greedy.objectives[Objective::resource] &&
                                             plan.moves <= greedy.moves;
                                    }))
        << name;
  }
  for (const PlanSummary& plan : front) {
    EXPECT_EQ(plan.left_pending, front[0].left_pending);
    EXPECT_EQ(plan.left_on_fatal_nodes, front[0].left_on_fatal_nodes);
    EXPECT_GE(plan.objectives[Objective::resource], front[0].objectives[Objective::resource]);
    for (const Objective each : summary.constant) {
      EXPECT_NEAR(plan.objectives[each], summary.plans[0].objectives[each], 1e-9) << name_of(each);
    }
    for (const PlanSummary& other : front) {
      EXPECT_FALSE(dominates(plan, other)) << plan.id << " and " << other.id;
    }
  }
}

/// No hard spread is worse at the plan's end, and no duty is left that one more move would do.
void expect_a_finished_plan(const Model& model, const PlanSteps& steps) {
  State state(model);
  state.adopt(end_of(model.problem(), steps));
  EXPECT_TRUE(state.settled());
  state.set_all_spare(true);
  std::vector<PodId> left = steps.left_pending;
  left.insert(left.end(), steps.left_on_fatal_nodes.begin(), steps.left_on_fatal_nodes.end());
  for (const PodId pod : left) {
    for (NodeId node = 0; node < model.problem().node_count() && model.problem().pod(pod).movable; ++node) {
      const State::Mark start = state.mark();
      if (state.placement().node_of(pod) != no_node) state.lift(pod);
      if (state.admits(pod, node)) {
        state.put(pod, node);
        ASSERT_FALSE(state.settled()) << model.problem().snapshot().pods[pod].name << " could go to "
                                      << model.problem().snapshot().nodes[node].name;
      }
      state.revert(start);
    }
  }
}

TEST(Optimize, EveryPlanIsValidAndNoneDominatesAnother) {
  std::size_t moves = 0;
  for (int seed = 0; seed < seeds(64); ++seed) {
    SCOPED_TRACE(seed);
    const auto [snapshot, settings] = random_cluster(seed);
    const Front front(snapshot, with_little_effort(settings));
    expect_a_front(front.run.summary);
    moves += front.every_move().size();
  }
  EXPECT_GT(moves, 1000U);
}

TEST(Optimize, NoPlanIsCheaperThanTheBound) {
  for (int seed = 0; seed < seeds(64); ++seed) {
    const auto [snapshot, settings] = random_cluster(seed);
    const stowage::Run run = optimize(snapshot, with_little_effort(settings));
    const double cheapest = run.summary.plans.at(1).objectives[Objective::resource];
    EXPECT_GE(cheapest, run.summary.price_bound.value_or(0) - 1e-6) << "seed " << seed;
    // A run never reports a bound above its own plan, so this asks without telling the plan's price.
    const Model model(snapshot, settings);
    const Planner planner(model, run.steps.at(1));
    EXPECT_GE(cheapest, whole_node_bound(planner.relaxation(), 2 * cheapest + 1, {}) - 1e-6)
        << "seed " << seed;
  }
}

TEST(Optimize, EndsEarlyWhenTheFrontStopsGrowingUnlessTheEvaluationsAreFixed) {
  Sketch sketch;
  sketch.add_node("a");
  sketch.add_node("b");
  sketch.add_replicas("web", {"a", "b"});
  const RunSummary open = Front(sketch).run.summary;
  EXPECT_EQ(open.evaluations, 17);
  EXPECT_EQ(open.stop, RunSummary::Stop::finished);
  EXPECT_EQ(Front(sketch.snapshot(), with_little_effort(sketch.settings, 40)).run.summary.evaluations, 40);
}

TEST(Optimize, PastItsDeadlineStillGivesThePlanThatDoesTheDuties) {
  const auto [snapshot, settings] = random_cluster(3);
  const Front front(snapshot, settings, {.deadline = std::chrono::steady_clock::now()});
  EXPECT_EQ(front.run.summary.stop, RunSummary::Stop::time_limit);
  EXPECT_EQ(front.plans.size(), 1U);
}

TEST(Optimize, NoPlanLeavesADutyThatOneMoveWouldDo) {
  for (int seed = 0; seed < seeds(32); ++seed) {
    SCOPED_TRACE(seed);
    const auto [snapshot, settings] = random_cluster(seed);
    const stowage::Run run = optimize(snapshot, with_little_effort(settings));
    const Model model(snapshot, settings);
    for (std::size_t id = 1; id < run.steps.size(); ++id) expect_a_finished_plan(model, run.steps[id]);
  }
}

/// Enough evaluations for the surrogates to choose some.
Settings through_every_stage(const Settings& settings) { return with_little_effort(settings, 48); }

TEST(Optimize, OneThreadAndTwoGiveEqualRuns) {
  int with_surrogates = 0;
  for (int seed = 4; seed < 4 + seeds(4); ++seed) {
    const auto [snapshot, settings] = random_cluster(seed);
    const stowage::Run one = optimize(snapshot, through_every_stage(settings), {.threads = 1});
    EXPECT_EQ(one, optimize(snapshot, through_every_stage(settings), {.threads = 2})) << "seed " << seed;
    with_surrogates += one.summary.accuracy.empty() ? 0 : 1;
  }
  EXPECT_GT(with_surrogates, 0);
}

/// Asks a run to stop at its `reports`th report of progress, and returns the checkpoints that it saved.
std::vector<std::string> checkpoints_until(int reports, const Snapshot& snapshot, const Settings& settings) {
  std::vector<std::string> saved;
  std::atomic<bool> stop = false;
  const Front front(snapshot, settings,
                    {.stop = &stop,
                     .save_checkpoint = [&](std::string_view bytes) { saved.emplace_back(bytes); },
                     .report_progress = [&](const RunProgress&) { stop = --reports <= 0; }});
  return saved;
}

TEST(Optimize, AStoppedRunIsValidAndResumesToTheSameEnd) {
  std::size_t resumed = 0;
  for (int seed = 1; seed <= seeds(2); ++seed) {
    const auto [snapshot, plain] = random_cluster(seed);
    const Settings settings = through_every_stage(plain);
    int reports = 0;
    const stowage::Run whole =
        optimize(snapshot, settings, {.report_progress = [&](const RunProgress&) { ++reports; }});
    std::set<std::string> checkpoints;
    for (int at = 1; at <= reports; at += 1 + reports / 8) {
      for (std::string& bytes : checkpoints_until(at, snapshot, settings))
        checkpoints.insert(std::move(bytes));
    }
    for (const std::string& bytes : checkpoints) {
      EXPECT_EQ(optimize(snapshot, settings, {.resume_from = bytes}), whole) << "seed " << seed;
    }
    resumed += checkpoints.size();
  }
  EXPECT_GT(resumed, 4U);
}

TEST(Optimize, RefusesACheckpointThatIsDamagedOrAnothers) {
  const auto [snapshot, plain] = random_cluster(1);
  const Settings settings = with_little_effort(plain);
  const std::string bytes = checkpoints_until(2, snapshot, settings).at(0);
  EXPECT_THROW(optimize(random_cluster(2).snapshot, settings, {.resume_from = bytes}), InputError);
  EXPECT_THROW(optimize(snapshot, through_every_stage(plain), {.resume_from = bytes}), InputError);
  EXPECT_THROW(optimize(snapshot, settings, {.resume_from = bytes.substr(0, bytes.size() / 2)}), InputError);
}

/// The least price of all the placements that can be reached one legal move at a time.
double cheapest_by_brute_force(const Snapshot& snapshot, const Settings& settings) {
  std::deque<Oracle> queue = {Oracle(snapshot, settings)};
  std::set<std::string> seen;
  double least = queue.front().price_without({});
  for (; !queue.empty(); queue.pop_front()) {
    Oracle& here = queue.front();
    least = std::min(least, here.price_without(here.releasable()));
    for (const Pod& pod : snapshot.pods) {
      if (!here.movable(pod.name)) continue;
      const std::string from = here.node_of(pod.name);
      for (const Node& node : snapshot.nodes) {
        here.lift(pod.name);
        std::string places;
        for (const Pod& each : snapshot.pods) places += &each == &pod ? node.name : here.node_of(each.name);
        if (node.name == from || seen.contains(places) || !here.refusals(pod.name, node.name).empty())
          continue;
        seen.insert(places);
        queue.emplace_back(here).put(pod.name, node.name);
      }
      here.put(pod.name, from);
    }
  }
  return least;
}

TEST(Optimize, OnTinyClustersTheCheapestPlanEqualsBruteForce) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    SCOPED_TRACE(seed);
    const auto [snapshot, settings] = tiny_cluster(seed);
    const Front front(snapshot, with_little_effort(settings, 12, 1));
    EXPECT_NEAR(front.best(Objective::resource).objectives[Objective::resource],
                cheapest_by_brute_force(snapshot, settings), 1e-9);
  }
}

}  // namespace
}  // namespace stowage::testing
