#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "tests/optimizer/fronts.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

/// Twelve nodes that are a third full.
Sketch loose_cluster() {
  Sketch sketch;
  for (int node = 0; node < 12; ++node) {
    const std::string name = "n" + std::to_string(node);
    sketch.add_node(name, 16, 64);
    for (int pod = 0; pod < 5; ++pod)
      sketch.add_pod("w" + std::to_string(pod) + "-" + std::to_string(node), name, 0.5 + 0.25 * pod);
  }
  return sketch;
}

double cheapest_of(const stowage::Run& run) {
  return run.summary.plans.at(1).objectives[Objective::resource];
}

TEST(StartFrom, OnlyMendsThePlansWhenLittleHasChanged) {
  Sketch sketch = loose_cluster();
  const stowage::Run earlier = Front(sketch).run;
  sketch.add_pod("w0-new", "");
  sketch.pod("w1-3").node = "n4";
  const Front warm(sketch.snapshot(), sketch.settings, {.start_from = &earlier});
  EXPECT_EQ(warm.run.summary.evaluations, 0);
  EXPECT_EQ(warm.run.summary.stop, RunSummary::Stop::finished);
  EXPECT_GT(warm.plans.size(), 3U);
  EXPECT_EQ(warm.run.summary.plans.at(1).left_pending, 0);
  EXPECT_EQ(cheapest_of(warm.run), cheapest_of(Front(sketch).run));
}

TEST(StartFrom, SearchesAgainAndSaysWhyWhenMuchHasChanged) {
  const stowage::Run earlier = Front(loose_cluster()).run;
  const auto expect_search = [&](const char* reason, const std::function<void(Sketch&)>& change) {
    Sketch sketch = loose_cluster();
    change(sketch);
    const Front front(sketch.snapshot(), sketch.settings, {.start_from = &earlier});
    EXPECT_GT(front.run.summary.evaluations, 0) << reason;
    EXPECT_THAT(front.why_searched, ::testing::HasSubstr(reason));
  };
  expect_search("9% of the pods",
                [](Sketch& now) { now.add_replicas("new", {"n0", "n1", "n2", "n3", "n4", "n5"}); });
  expect_search("settings", [](Sketch& now) { now.settings.limits.reserve = 0.5; });
  expect_search("prices", [](Sketch& now) { now.node("n0").price = 100; });
  expect_search("blocked", [](Sketch& now) { now.pod("w0-0").opted_out = true; });
  expect_search("utilization", [](Sketch& now) { now.pod("w0-0").requests["cpu"] = 9000; });
}

TEST(StartFrom, DoesNotRestOnARunThatWasOnlyMended) {
  const Sketch sketch = loose_cluster();
  const stowage::Run searched = Front(sketch).run;
  const stowage::Run mended = Front(sketch.snapshot(), sketch.settings, {.start_from = &searched}).run;
  EXPECT_EQ(mended.summary.evaluations, 0);
  EXPECT_THAT(Front(sketch.snapshot(), sketch.settings, {.start_from = &mended}).why_searched,
              ::testing::HasSubstr("no whole search"));
}

TEST(StartFrom, AResumedRunGoesOnAsItBeganWithOrWithoutIt) {
  const Sketch sketch = loose_cluster();
  const Snapshot snapshot = sketch.snapshot();
  const stowage::Run searched = optimize(snapshot, sketch.settings);
  for (const stowage::Run* first : {&searched, static_cast<const stowage::Run*>(nullptr)}) {
    std::string checkpoint;
    std::atomic<bool> stop = false;
    optimize(snapshot, sketch.settings,
             {.stop = &stop,
              .save_checkpoint = [&](std::string_view bytes) { checkpoint = bytes; },
              .report_progress = [&](const RunProgress& now) { stop = stop || now.stage == "baselines"; },
              .start_from = first});
    EXPECT_EQ(optimize(snapshot, sketch.settings,
                       {.resume_from = checkpoint, .start_from = first == nullptr ? &searched : nullptr}),
              optimize(snapshot, sketch.settings, {.start_from = first}));
  }
}

TEST(StartFrom, MovesNoPodThatIsNowHeldAndKeepsItsNode) {
  Sketch sketch = loose_cluster();
  const Front earlier(sketch);
  const std::string node = earlier.best(Objective::resource).release.front();
  sketch.pod("w0-" + node.substr(1)).opted_out = true;
  for (const Plan& plan : Front(sketch.snapshot(), sketch.settings, {.start_from = &earlier.run}).plans)
    EXPECT_EQ(std::ranges::count(plan.release, node), 0);
}

TEST(StartFrom, GivesValidPlansWhateverClusterTheRunWasOf) {
  for (int seed = 0; seed < seeds(24); ++seed) {
    SCOPED_TRACE(seed);
    const Scenario now = guarded_cluster(seed);
    const Scenario then = guarded_cluster(seed + seed % 2);
    const stowage::Run earlier = optimize(then.snapshot, with_little_effort(then.settings));
    const Front front(now.snapshot, with_little_effort(now.settings, 0), {.start_from = &earlier});
    if (seed % 2 == 0) {
      EXPECT_LE(cheapest_of(front.run), cheapest_of(earlier) + 1e-9);
    }
  }
}

TEST(StartFrom, RefusesARunWhoseStepsAreNotItsOwn) {
  const Sketch sketch = loose_cluster();
  stowage::Run earlier = Front(sketch).run;
  earlier.roster.pods.resize(1);
  EXPECT_THROW(optimize(sketch.snapshot(), sketch.settings, {.start_from = &earlier}), InputError);
}

}  // namespace
}  // namespace stowage::testing
