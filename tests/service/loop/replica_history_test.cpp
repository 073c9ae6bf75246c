#include "service/loop/replica_history.hpp"

#include <gmock/gmock.h>

#include "tests/support/builders.hpp"

namespace stowage::service {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

class ReplicaPeaks : public ::testing::Test {
 protected:
  static Time at(int hour) { return std::chrono::hours(480'000 + hour); }

  static Snapshot with(int web, int batch = 1) {
    testing::Sketch sketch;
    sketch.add_node("a");
    sketch.add_replicas("web", std::vector<std::string>(web, "a"));
    sketch.add_replicas("batch", std::vector<std::string>(batch, "a"));
    return sketch.snapshot();
  }

  std::map<std::string, int> expected(const Snapshot& now, int hour, int ahead = 24) {
    history.record(now, at(hour));
    return history.peak(now, at(hour), std::chrono::hours(ahead)).replicas;
  }

  ReplicaHistory history;
};

TEST_F(ReplicaPeaks, TheNightExpectsYesterdaysMorningIfThatIsWithinReach) {
  for (int hour = 0; hour < 24; ++hour) history.record(with(hour >= 9 && hour < 17 ? 8 : 2), at(hour));
  EXPECT_THAT(expected(with(2), 24, 8), IsEmpty());
  EXPECT_THAT(expected(with(2), 24, 9), ElementsAre(Pair("web", 8)));
  EXPECT_THAT(expected(with(2), 24, 0), IsEmpty());
}

TEST_F(ReplicaPeaks, PeaksAtDifferentHoursAreNotAddedUp) {
  for (int hour = 0; hour < 24; ++hour) history.record(with(hour == 12 ? 8 : 2, hour == 2 ? 5 : 1), at(hour));
  EXPECT_THAT(expected(with(2), 24), ElementsAre(Pair("web", 8)));
}

TEST_F(ReplicaPeaks, AWeekendIsNoDeclineButALastingFallIs) {
  for (int hour = 0; hour < 7 * 24; ++hour)
    history.record(with(hour < 5 * 24 && hour % 24 == 10 ? 8 : 2, hour < 5 * 24 ? 9 : 1), at(hour));
  EXPECT_THAT(expected(with(2), 7 * 24), ElementsAre(Pair("web", 8)));
}

TEST_F(ReplicaPeaks, NightlyLooksNeverKnowADay) {
  for (int day = 0; day < 30; ++day) history.record(with(2), at(24 * day + 2));
  EXPECT_FALSE(history.knows_a_day());
}

TEST_F(ReplicaPeaks, ForgetsWhatIsOlderThanAWeek) {
  for (int hour = 0; hour < 1000; ++hour) history.record(with(1 + hour % 2, hour < 10 ? 1 : 0), at(hour));
  ASSERT_EQ(history.families.size(), 1);
  EXPECT_LE(history.families.begin()->second.size(), 7 * 24 + 1);
}

TEST_F(ReplicaPeaks, LearnsThePastFromThePodsThatHadUsage) {
  Snapshot night = with(2, 0);
  for (Pod& pod : night.pods) {
    pod.workload = "shop/ReplicaSet/web-5d9";
    pod.labels["pod-template-hash"] = "5d9";
  }
  Usage usage;
  for (int pod = 0; pod < 6; ++pod) {
    Series& series =
        usage.emplace_back(Subject{Subject::Kind::pod, "shop/web-7f1-x" + std::to_string(pod)}, "cpu");
    for (int hour = pod < 2 ? 0 : 9; hour < (pod < 2 ? 24 : 17); ++hour)
      series.samples.push_back({static_cast<Timestamp>(at(hour).count()), 100});
  }
  history.learn_from(usage, night);
  EXPECT_THAT(expected(night, 24), ElementsAre(Pair("shop/Deployment/web", 6)));
  EXPECT_TRUE(history.knows_a_day());
}

}  // namespace
}  // namespace stowage::service
