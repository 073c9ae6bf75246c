#include "planner/emptying.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/planner/verify_fixture.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

Emptied checked_emptying(const Snapshot& snapshot, const Settings& settings, const Emptying& request) {
  Emptied result = plan_emptying(snapshot, settings, request);
  EXPECT_EQ(verify(snapshot, settings, result.plan).violation.value_or(Violation{}).message, "");
  EXPECT_EQ(Oracle(snapshot, settings).replay(result.plan), "");
  return result;
}

class Drain : public Verify {
 protected:
  Emptied drain(const Emptying& request) const { return checked_emptying(snapshot(), settings, request); }

  /// As "node reason pod".
  std::vector<std::string> left_by(const Emptying& request) const {
    std::vector<std::string> left;
    for (const auto& [name, pod_name, reason, detail] : drain(request).left)
      left.push_back(fmt::format("{} {} {}", name, reason, pod_name));
    return left;
  }

  /// db-1 fits only where web-1 or api-1 has made way.
  void crowd() {
    add_pod("db-1", "a", 6);
    add_pod("web-1", "b", 4);
    add_pod("api-1", "c", 4);
  }
};

TEST_F(Drain, MovesOnlyTheNodesPodsAndReleasesNoOther) {
  add_replicas("web", {"a", "b"});
  settings.allow.start_first = pod("web-1").may_start_first = true;
  const Emptied result = drain({.nodes = {"a"}, .targets = {{"b"}}});
  EXPECT_THAT(moves_of(result.plan), ElementsAre("web-1 a>b first"));
  EXPECT_THAT(result.plan.release, ElementsAre("a"));
  EXPECT_THAT(result.emptied, ElementsAre("a"));
}

TEST_F(Drain, MakesRoomWhereItMustAndMay) {
  crowd();
  EXPECT_THAT(moves_of(drain({.nodes = {"a"}, .sources = {{"c"}}}).plan),
              ElementsAre("api-1 c>b", "db-1 a>c"));
  EXPECT_THAT(left_by({.nodes = {"a"}, .sources = std::vector<std::string>()}),
              ElementsAre("a no-place db-1"));
  EXPECT_THAT(left_by({.nodes = {"a"}, .most_moves = 1}), ElementsAre("a moves "));
}

TEST_F(Drain, KeepsToThePreferredMovesThatItNeeds) {
  crowd();
  add_pod("tiny-1", "b", 0);
  for (const auto& moves : {std::vector<std::string>{"web-1 b>c", "db-1 a>b"}, {"api-1 c>b", "db-1 a>c"}}) {
    Wave preferred = plan_of({moves}).waves[0];
    preferred[1] = {.pod = "db-old", .from = "a", .to = preferred[1].to, .workload = pod("db-1").workload};
    preferred.push_back({"tiny-1", "b", "c"});
    EXPECT_EQ(moves_of(drain({.nodes = {"a"}, .preferred = preferred}).plan), moves);
  }
}

TEST_F(Drain, LeavesAHeldNodeWholeAndEmptiesTheRest) {
  add_pod("db-1", "a").opted_out = true;
  add_replicas("web", {"a", "b"});
  EXPECT_THAT(moves_of(drain({.nodes = {"a", "b"}}).plan), ElementsAre("web-2 b>c"));
  EXPECT_THAT(left_by({.nodes = {"a", "b"}}), ElementsAre("a opted-out db-1"));
}

TEST_F(Drain, MovesPodsThatNeedEachOtherTogether) {
  add_pod("db-1", "a");
  add_pod("web-1", "a").constraints.affinity = {pods_of("db")};
  EXPECT_THAT(moves_of(drain({.nodes = {"a"}, .targets = {{"c"}}}).plan),
              UnorderedElementsAre("db-1 a>c", "web-1 a>c"));
}

TEST_F(Drain, EmptiesAControlPlaneNodeButDoesNotReleaseIt) {
  node("a").control_plane = true;
  add_pod("web-1", "a");
  const Emptied result = drain({.nodes = {"a"}});
  EXPECT_THAT(result.emptied, ElementsAre("a"));
  EXPECT_THAT(result.plan.release, ElementsAre());
}

TEST_F(Drain, KeepsRoomForPendingPodsAndDoesNotPlaceThem) {
  add_pod("web-1", "a", 6);
  add_pod("new-1", "", 6).constraints.node_affinity = nodes_with(host_key, {"b"});
  EXPECT_THAT(moves_of(drain({.nodes = {"a"}}).plan), ElementsAre("web-1 a>c"));
}

TEST_F(Drain, ACordonAheadOfItExcusesNothing) {
  add_replicas("web", {"a", "b"}, {.anti_affinity = {pods_of("web")}});
  settings.survive = Survive::node;
  node("c").cordoned = true;
  EXPECT_THAT(drain({.nodes = {"c"}}).plan.release, ElementsAre());
  EXPECT_THAT(left_by({.nodes = {"c"}}), ElementsAre(::testing::StartsWith("c survive web-")));
}

TEST(DrainProperty, EveryNamedNodeIsEmptiedOrExplained) {
  std::size_t emptied = 0;
  for (int seed = 0; seed < seeds(40); ++seed) {
    SCOPED_TRACE(seed);
    auto [snapshot, settings] = guarded_cluster(seed);
    settings.survive = static_cast<Survive>(seed % 3);
    const std::vector<std::string> named = {snapshot.nodes[0].name, snapshot.nodes[2].name};
    const Emptied result = checked_emptying(snapshot, settings, {.nodes = named});
    EXPECT_THAT(result.plan.release, ::testing::IsSubsetOf(result.emptied));
    for (const std::string& name : named) {
      EXPECT_EQ(std::ranges::count(result.plan.release, name) +
                    std::ranges::count(result.left, name, &Blocker::node),
                1)
          << name;
    }
    const Snapshot later = after(snapshot, result.plan);
    for (const Pod& each : later.pods) {
      EXPECT_TRUE(each.node_bound || each.terminating() || std::ranges::count(result.emptied, each.node) == 0)
          << each.name;
    }
    emptied += result.emptied.size();
  }
  EXPECT_GT(emptied, 10U);
}

}  // namespace
}  // namespace stowage::testing
