#pragma once

#include "tests/support/builders.hpp"

namespace stowage::testing {

/// Four nodes of 8 cores at a price of 1, each with one of "web"'s pods of 1 core.
inline Sketch sparse_cluster() {
  Sketch sketch;
  for (const char* name : {"a", "b", "c", "d"}) sketch.add_node(name).price = 1;
  sketch.add_deployment("web", {"a", "b", "c", "d"});
  sketch.settings = {.allow = {.start_first = true}, .search = {.evaluations = 9}};
  return sketch;
}

}  // namespace stowage::testing
