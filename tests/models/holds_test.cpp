#include <functional>

#include <gtest/gtest.h>

#include "models/problem.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/oracle.hpp"

namespace stowage::testing {
namespace {

/// A change to a cluster in which web-1 runs on a and web-2 on b, and the holds that web-1 then has.
struct Row {
  std::function<void(Sketch&, Pod&)> change;
  std::string holds;
};

std::string holds_after(const Row& row, const std::set<Hold>& allowed = {}, bool safe_to_evict = false) {
  Sketch sketch;
  sketch.add_node("a");
  sketch.add_node("b");
  sketch.add_replicas("web", {"a", "b"});
  sketch.settings.allow.holds = allowed;
  sketch.pod("web-1").safe_to_evict = safe_to_evict;
  row.change(sketch, sketch.pod("web-1"));
  const Snapshot snapshot = sketch.snapshot();
  const Problem problem(snapshot, sketch.settings);
  const PodId id = snapshot.find_pod("web-1").value();
  std::string text;
  for (const Hold hold : problem.holds().on(snapshot.pods[id], problem.kind_of(id))) {
    const std::string detail = problem.holds().detail(hold, snapshot.pods[id], problem.kind_of(id));
    text += (text.empty() ? "" : ", ") + std::string(name_of(hold)) + (detail.empty() ? "" : ": " + detail);
  }
  EXPECT_EQ(problem.pod(id).movable, text.empty()) << text;
  EXPECT_EQ(Oracle(snapshot, sketch.settings).movable("web-1"), text.empty()) << text;
  return text;
}

const std::set<Hold> all_that_lift = {Hold::sole_replica,  Hold::job,        Hold::critical,
                                      Hold::local_storage, Hold::slow_start, Hold::degraded};

TEST(Holds, SomeCannotBeLifted) {
  const std::vector<Row> rows = {
      {[](Sketch&, Pod& pod) { pod.node_bound = true; }, "node-bound"},
      {[](Sketch&, Pod& pod) { terminate(pod); }, "terminating"},
      {[](Sketch&, Pod& pod) { pod.controller = Controller::none; }, "unowned"},
      {[](Sketch&, Pod& pod) { pod.opted_out = true; }, "opted-out"},
      {[](Sketch&, Pod& pod) { pod.opted_out_until = sketch_time + 1; }, "opted-out"},
      {[](Sketch& s, Pod&) { s.node("a").do_not_disrupt = true; }, "opted-out"},
      {[](Sketch& s, Pod&) { s.add_budget("pdb", "web", 0); }, "budget: pdb allows no disruption"},
      {[](Sketch& s, Pod&) { s.rest.budgets = {{"all", "shop", Selector{}, 0}}; },
       "budget: all allows no disruption"},
      {[](Sketch& s, Pod&) {
         s.add_budget("one", "web", 1);
         s.add_budget("two", "web", 1);
       },
       "budget: selected by one and two"},
      {[](Sketch& s, Pod& pod) {
         pod.controller = Controller::stateful_set;
         s.node("a").ready = false;
       },
       "unreachable: its StatefulSet has no replacement yet"},
      {[](Sketch&, Pod& pod) { pod.unsupported = {"device claim"}; }, "unsupported: device claim"},
      {[](Sketch&, Pod& pod) {
         pod.node.clear();
         pod.unsupported = {"scheduling gate"};
       },
       "unsupported: scheduling gate"},
      {[](Sketch&, Pod& pod) { pod.claims = {"lost"}; },
       "unsupported: a volume claim that is unbound or not in the snapshot"},
      {[](Sketch& s, Pod& pod) {
         s.add_volume("web-1");
         s.pod("web-2").claims = pod.claims;
       },
       "unsupported: a single-node volume shared with another pod"},
      {[](Sketch&, Pod& pod) { pod.constraints.affinity = {{app_is("db"), host_key, {}, app_is("any")}}; },
       "unsupported: a namespace selector, with no namespaces in the snapshot"},
  };
  for (const Row& row : rows) {
    EXPECT_EQ(holds_after(row), row.holds);
    EXPECT_EQ(holds_after(row, all_that_lift, true), row.holds);
  }
}

TEST(Holds, TheRestAreLiftedByTheirOwnAllowanceOrBySafeToEvict) {
  const std::vector<std::pair<Hold, Row>> rows = {
      {Hold::sole_replica, {[](Sketch& s, Pod&) { terminate(s.pod("web-2")); }, "sole-replica"}},
      {Hold::job, {[](Sketch&, Pod& pod) { pod.controller = Controller::job; }, "job"}},
      {Hold::job, {[](Sketch&, Pod& pod) { pod.runs_once = true; }, "job"}},
      {Hold::critical, {[](Sketch&, Pod& pod) { pod.priority = 2'000'000'000; }, "critical"}},
      {Hold::local_storage, {[](Sketch&, Pod& pod) { pod.local_storage = true; }, "local-storage"}},
      {Hold::slow_start,
       {[](Sketch& s, Pod& pod) {
          pod.start_up_seconds = 61;
          s.settings.limits.slow_start_seconds = 60;
        },
        "slow-start: took 61 s to start"}},
  };
  for (const auto& [hold, row] : rows) {
    std::set<Hold> others = all_that_lift;
    others.erase(hold);
    EXPECT_EQ(holds_after(row, others), row.holds);
    EXPECT_EQ(holds_after(row, {hold}), "") << row.holds;
    EXPECT_EQ(holds_after(row, {}, true), "") << row.holds;
  }
}

TEST(Holds, TheLastReadyPodOfSeveralNeedsTwoAllowances) {
  const std::string degraded = "degraded: it is the last Ready pod of several";
  const std::vector<Row> rows = {{[](Sketch& s, Pod&) { s.pod("web-2").node.clear(); }},
                                 {[](Sketch& s, Pod&) { s.pod("web-2").ready = false; }},
                                 {[](Sketch& s, Pod&) { s.node("b").ready = false; }}};
  for (const Row& row : rows) {
    EXPECT_EQ(holds_after(row, {Hold::degraded}), "sole-replica");
    EXPECT_EQ(holds_after(row, {Hold::sole_replica}, true), degraded);
    EXPECT_EQ(holds_after(row, {Hold::sole_replica, Hold::degraded}), "");
  }
}

TEST(Holds, LookAlikesAreFree) {
  const std::vector<Row> rows = {
      {[](Sketch&, Pod& pod) { pod.ready = false; }},
      {[](Sketch&, Pod& pod) { pod.opted_out_until = sketch_time; }},
      {[](Sketch&, Pod& pod) { pod.priority = 1'999'999'999; }},
      {[](Sketch&, Pod& pod) { pod.start_up_seconds = 100'000; }},
      {[](Sketch&, Pod& pod) { pod.controller = Controller::stateful_set; }},
      {[](Sketch& s, Pod&) { s.node("a").ready = false; }},
      {[](Sketch& s, Pod&) { s.node("a").scale_down_disabled = true; }},
      {[](Sketch& s, Pod&) { s.add_budget("pdb", "web", 1); }},
      {[](Sketch& s, Pod&) { s.add_budget("pdb", "db", 0); }},
      {[](Sketch& s, Pod&) { s.rest.budgets = {{"elsewhere", "lab", Selector{}, 0}}; }},
      {[](Sketch& s, Pod&) { s.rest.budgets = {{"null", "shop", std::nullopt, 0}}; }},
      {[](Sketch& s, Pod& pod) {
        s.add_volume("web-1").single_node = false;
        s.pod("web-2").claims = pod.claims;
      }},
      {[](Sketch& s, Pod& pod) {
        pod.node.clear();
        pod.controller = Controller::none;
        s.add_budget("pdb", "web", 0);
      }},
  };
  for (const Row& row : rows) EXPECT_EQ(holds_after(row), "") << "row " << &row - rows.data();
}

TEST(Holds, APodHasEveryHoldThatApplies) {
  EXPECT_EQ(holds_after({[](Sketch&, Pod& pod) { pod.opted_out = pod.local_storage = true; }}),
            "opted-out, local-storage");
}

}  // namespace
}  // namespace stowage::testing
