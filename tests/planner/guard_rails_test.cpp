#include <gmock/gmock.h>

#include "planner/inspect.hpp"
#include "tests/planner/verify_fixture.hpp"

namespace stowage::testing {
namespace {

class GuardRails : public Verify {
 protected:
  GuardRails() {
    node("a").pool = node("c").pool = "general";
    node("b").pool = "batch";
    add_pod("web-1", "a").volumes = {{"cache", PodVolume::Kind::empty_dir}};
    pod("web-1").local_storage = true;
    add_pod("api-1", "a");
    add_pod("db-1", "b");
  }
};

TEST_F(GuardRails, EmptyDirIsLiftedApartFromHostPath) {
  EXPECT_EQ(fault({{"web-1 a>b"}}), "1 hold: web-1 is held: empty-dir (cache)");
  settings.allow.holds.insert(Hold::empty_dir);
  EXPECT_EQ(fault({{"web-1 a>b"}}), valid);
  pod("web-1").volumes.push_back({"logs", PodVolume::Kind::host_path});
  EXPECT_EQ(fault({{"web-1 a>b"}}), "1 hold: web-1 is held: local-storage (logs)");
  settings.allow.holds = {Hold::sole_replica, Hold::local_storage};
  EXPECT_EQ(fault({{"web-1 a>b"}}), valid);
}

TEST_F(GuardRails, ALiftByVolumeSparesTheOtherVolumes) {
  settings.lift = {{.pods = {.volumes = {"cache"}}, .holds = {Hold::empty_dir}}};
  EXPECT_EQ(fault({{"web-1 a>b"}}), valid);
  pod("web-1").volumes.push_back({"queue", PodVolume::Kind::empty_dir});
  EXPECT_EQ(fault({{"web-1 a>b"}}), "1 hold: web-1 is held: empty-dir (queue)");
}

TEST_F(GuardRails, AHoldOutranksEveryLiftAndMark) {
  pod("db-1").safe_to_evict = true;
  for (const PodScope& scope :
       {PodScope{.pools = {"batch"}}, PodScope{.namespaces = {"shop"}, .selector = app_is("db")}}) {
    settings.hold = {scope};
    EXPECT_EQ(fault({{"db-1 b>c"}}), "1 hold: db-1 is held: config");
    EXPECT_EQ(fault({{"api-1 a>c"}}), valid);
  }
}

TEST_F(GuardRails, OneThatBearsOnNothingGetsAWarning) {
  settings.hold = {{.namespaces = {"shop", "shpo"}}, {.selector = app_is("none")}};
  settings.least_nodes = {{.pool = "genral", .nodes = 1}};
  EXPECT_THAT(
      inspect(snapshot(), settings).warnings,
      ::testing::ElementsAre("item 1 of `hold` names the namespace shpo, which no pod has",
                             "item 2 of `hold` matches no pod", "item 1 of `least_nodes` matches no node"));
}

TEST_F(GuardRails, LeastNodesCountByPoolAndZone) {
  settings.least_nodes = {{.pool = "*", .nodes = 1}};
  EXPECT_EQ(fault({}, {"c"}), valid);
  EXPECT_EQ(fault({{"db-1 b>c"}}, {"b"}),
            "0 least-nodes: least_nodes asks for 1 of the nodes of pool batch, and the plan keeps 0");
  settings.least_nodes = {{.pool = "general", .zone = "*", .nodes = 5}};
  EXPECT_EQ(
      fault({}, {"c"}),
      "0 least-nodes: least_nodes asks for 1 of the nodes of pool general in zone z2, and the plan keeps 0");
}

TEST_F(GuardRails, AWaveIsCappedInAllAndForEachNode) {
  add_pod("new-1", "");
  settings.waves = {.moves = 1};
  EXPECT_EQ(fault({{"api-1 a>c", "new-1 >c"}}), valid);
  EXPECT_EQ(fault({{"api-1 a>c", "db-1 b>c"}}),
            "1 wave-size: db-1 is one too many: waves.moves allows 1 in a wave");
  settings.waves = {.moves_per_node = 1};
  EXPECT_THAT(fault({{"api-1 a>c", "db-1 b>a"}}), ::testing::HasSubstr("allows a to take part in 1"));
  EXPECT_EQ(fault({{"api-1 a>c"}, {"db-1 b>a"}}), valid);
}

}  // namespace
}  // namespace stowage::testing
