#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "planner/state.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/oracle.hpp"

namespace stowage::testing {

inline constexpr const char* admitted = "";

/// A change to a cluster of three nodes, a and b in zone z1 and c in z2, in which web-1 is Pending; and then
/// the answer to "may web-1 go to a?", as "rule: reason".
struct RuleRow {
  std::string what;
  std::function<void(Sketch&)> change;
  std::string verdict;
};

inline Constraints& asks(Sketch& sketch) { return sketch.pod("web-1").constraints; }

/// Each row holds the oracle to the same answer.
inline void expect_verdicts(const std::vector<RuleRow>& rows) {
  for (const RuleRow& row : rows) {
    SCOPED_TRACE(row.what);
    Sketch sketch;
    sketch.add_node("a", 8, 32, "z1");
    sketch.add_node("b", 8, 32, "z1");
    sketch.add_node("c", 8, 32, "z2");
    sketch.add_pod("web-1", "");
    row.change(sketch);
    const Snapshot snapshot = sketch.snapshot();
    const Model model(snapshot, sketch.settings);
    const State state(model);
    const PodId pod = snapshot.find_pod("web-1").value();
    const auto refusal = state.refusal(pod, 0);
    EXPECT_EQ(refusal ? refusal->rule + ": " + refusal->reason : admitted, row.verdict);
    EXPECT_EQ(state.admits(pod, 0), !refusal);
    const Oracle::Names rules = Oracle(snapshot, sketch.settings).refusals("web-1", "a");
    EXPECT_TRUE(refusal ? rules.contains(refusal->rule) : rules.empty());
  }
}

}  // namespace stowage::testing
