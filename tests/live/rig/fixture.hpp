#pragma once

#include <cstdlib>

#include <gtest/gtest.h>

#include "tests/live/rig/control_plane.hpp"
#include "tests/live/rig/objects.hpp"

namespace stowage::testing {

/// Gives a test an empty cluster. The tests of a process share one control plane. Without its programs they
/// are skipped, or fail if STOWAGE_REQUIRE_KUBERNETES is set.
class OnKubernetes : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const auto program = ControlPlane::missing_program()) {
      if (std::getenv("STOWAGE_REQUIRE_KUBERNETES") != nullptr) FAIL() << *program << " is not on PATH";
      GTEST_SKIP() << *program << " is not on PATH: scripts/install-kubernetes gets Kubernetes and etcd";
    }
    rig().reset();
  }

  static ControlPlane& rig() {
    static ControlPlane shared;
    return shared;
  }
};

}  // namespace stowage::testing
