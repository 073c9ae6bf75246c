#pragma once

#include <gtest/gtest.h>

#include "planner/verify.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/oracle.hpp"

namespace stowage::testing {

inline constexpr const char* valid = "";

/// Three nodes of 8 cores: a and b in zone z1, and c in z2.
class Verify : public ::testing::Test, protected Sketch {
 protected:
  Verify() {
    add_node("a", 8, 32, "z1");
    add_node("b", 8, 32, "z1");
    add_node("c", 8, 32, "z2");
  }

  /// The violation as "wave rule: message". The oracle must agree on whether there is one, where it
  /// knows the rule.
  std::string fault(const std::vector<std::vector<std::string>>& waves,
                    const std::vector<std::string>& release = {},
                    const std::vector<std::string>& cleanup = {}) const {
    const Plan plan = plan_of(waves, release, cleanup);
    const Snapshot cluster = snapshot();
    const auto violation = verify(cluster, settings, plan).violation;
    if (!violation ||
        (violation->rule != "stale" && violation->rule != "survive" && violation->rule != "growth")) {
      EXPECT_EQ(Oracle(cluster, settings).replay(plan).empty(), !violation);
    }
    return violation ? std::to_string(violation->wave) + " " + violation->rule + ": " + violation->message
                     : valid;
  }
};

}  // namespace stowage::testing
