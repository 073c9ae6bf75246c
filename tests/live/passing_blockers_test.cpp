#include "live/apply/passing_blockers.hpp"

#include <gmock/gmock.h>

namespace stowage::testing {
namespace {

Snapshot cluster_with_web(bool ready) {
  return {.nodes = {{.name = "a"}, {.name = "pinned", .scale_down_disabled = true}},
          .pods = {{.name = "s/db", .node = "a", .workload = "s/StatefulSet/db"},
                   {.name = "s/web", .node = "a", .workload = "s/ReplicaSet/web", .ready = ready}}};
}

TEST(PassingBlockers, AreThoseThatAChangeUnderWayMayLift) {
  struct Case {
    std::vector<Blocker> blockers;
    bool while_web_starts;
  };
  const std::vector<Case> cases = {{{{"a", "s/web", "sole-replica"}}, true},
                                   {{{"a", "s/web", "degraded"}}, true},
                                   {{{"a", "s/db", "sole-replica"}}, false},
                                   {{{"a", "s/web", "config"}}, false},
                                   {{{"a", "s/web", "opted-out"}}, false},
                                   {{{"a", "s/web", failed_move_reason}}, false},
                                   {{{"a", "s/db", "no-place"}}, true},
                                   {{{"pinned", "", "scale-down-disabled"}}, false},
                                   {{{"a", "s/web", "degraded"}, {"a", "s/db", "unowned"}}, false}};
  for (const auto& [blockers, while_web_starts] : cases) {
    SCOPED_TRACE(blockers.back().pod + " " + blockers.back().reason);
    EXPECT_EQ(!nodes_worth_waiting_for(cluster_with_web(false), blockers).empty(), while_web_starts);
    EXPECT_THAT(nodes_worth_waiting_for(cluster_with_web(true), blockers), ::testing::IsEmpty());
  }
}

TEST(PassingBlockers, IncludeAJob) {
  Snapshot snapshot = cluster_with_web(true);
  snapshot.pods[1].controller = Controller::job;
  EXPECT_THAT(nodes_worth_waiting_for(snapshot, {{"a", "s/web", "job"}}), ::testing::ElementsAre("a"));
}

}  // namespace
}  // namespace stowage::testing
