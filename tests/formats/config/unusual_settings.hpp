#pragma once

#include "cluster/settings.hpp"

namespace stowage::testing {

/// Settings that differ from the defaults in every field. config/release_0_1.json holds the same.
inline Settings unusual_settings() {
  return {{{Hold::sole_replica, Hold::job}, true},
          {{0.8, 0.9, 0.95, 1.1}, {8, 4, 2, 1.5}, 0.1, 0.15, 0.25, 120, 600},
          {0.03, 0.004, 0.0001, 2.5},
          {{0.5, 10, 5}, {0.6, 2, 3}, {0.9, 4, 6}, {0.99, 7, 8}},
          {2, 3, 4, 5},
          {2, 0.02, 0.003, 0.004, 2},
          {{-4.25, {{"smart_5", 0.3, true}, {"faults", -0.1, false}}}, 0.8, 0.4, 1.0 / 7},
          {{1, 2, 3, 4, 5, 6, 7}},
          {{"night", {{0, 3, 0, 0, 0, 1, 0}}}},
          {18'446'744'073'709'551'615U, 50, 0.5, 30, {{7, 6, 5, 4, 3, 2, 1}}}};
}

}  // namespace stowage::testing
