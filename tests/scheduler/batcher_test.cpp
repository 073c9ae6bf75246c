#include "scheduler/fleet/batcher.hpp"

#include <gmock/gmock.h>

#include "scheduler/fleet/merge.hpp"
#include "tests/scheduler/jobs.hpp"

namespace stowage::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr BatchPolicy batching{.threshold = 2, .max_wait = 10s, .max_blocked = 100s, .starving = 300s};

TEST(Batcher, WaitsForEnoughJobsOrForTheOldest) {
  Batcher batcher(batching);
  batcher.add(1, 1, 0s);
  batcher.add(2, 1, 5s);
  EXPECT_THAT(batcher.take(9s, 9, 9), IsEmpty());
  EXPECT_THAT(Batcher(batcher).take(10s, 9, 9), ElementsAre(1, 2));
  batcher.add(3, 1, 6s);
  EXPECT_THAT(batcher.take(6s, 9, 9), ElementsAre(1, 2, 3));
}

TEST(Batcher, TakesTheNarrowestAndBlocksTheRestUntilThoseHaveFinished) {
  Batcher batcher(batching);
  batcher.add(1, 6, 0s);
  batcher.add(2, 3, 0s);
  batcher.add(3, 2, 0s);
  EXPECT_THAT(batcher.take(0s, 8, 8), ElementsAre(3, 2));
  batcher.finish(2);
  EXPECT_TRUE(batcher.is_blocked(1));
  EXPECT_THAT(batcher.take(20s, 6, 8), IsEmpty());
  EXPECT_THAT(Batcher(batcher).take(100s, 6, 8), ElementsAre(1));
  batcher.finish(3);
  EXPECT_THAT(batcher.take(21s, 8, 8), ElementsAre(1));
}

/// A narrow job arrives each second and runs for three, so slots are never all free by themselves.
int start_of_wide_job(int parallelism) {
  Batcher batcher({.threshold = 0, .starving = 60s});
  batcher.add(0, parallelism, 0s);
  std::multimap<int, Batcher::Id> ends = {{1, -1}};
  int narrow_ones = 0;
  for (int time = 0; time < 200; ++time) {
    for (; !ends.empty() && ends.begin()->first <= time; ends.erase(ends.begin()))
      batcher.finish(ends.begin()->second);
    batcher.add(time + 1, 1, std::chrono::seconds(time));
    for (const Batcher::Id id : batcher.take(std::chrono::seconds(time), 8 - std::ssize(ends), 8)) {
      if (id == 0) return time;
      ends.emplace(time + 3, id);
      ++narrow_ones;
    }
  }
  return -narrow_ones;
}

TEST(Batcher, SavesSlotsUpForAStarvingJobThatCanEverHaveThem) {
  EXPECT_NEAR(start_of_wide_job(8), 62, 2);
  EXPECT_EQ(start_of_wide_job(9), -200);
}

TEST(Merging, JoinsOnlyJobsThatOptInAndNeedTheSame) {
  std::vector<Job> jobs = {
      job("a", 2), job("b", 2, 3), job("wide", 3), job("shy", 2), job("far", 2, 1, "other"), job("c", 2)};
  for (Job& each : jobs) each.mergeable = each.name != "shy";
  using Group = std::vector<std::size_t>;
  EXPECT_THAT(submissions_of(jobs, 8), ElementsAre(Group{0, 1, 5}, Group{2}, Group{3}, Group{4}));
  EXPECT_EQ(submissions_of(jobs, 2).back(), Group{5});

  jobs[0].artifacts = {"lib.jar", "a.jar"};
  jobs[1].artifacts = {"b.jar", "lib.jar"};
  const Job whole = merged("both", std::span(jobs).first(2));
  EXPECT_EQ(whole.replicas, 2);
  EXPECT_EQ(whole.pod.requests.at("cpu"), 4000);
  EXPECT_THAT(whole.artifacts, ElementsAre("lib.jar", "a.jar", "b.jar"));
  EXPECT_EQ(whole.parts.at(1).job, "b");
}

}  // namespace
}  // namespace stowage::testing
