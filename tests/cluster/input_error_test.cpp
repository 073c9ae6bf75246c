#include "cluster/input_error.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

TEST(InputError, NamesFileObjectFieldAndValue) {
  const InputError error({"pods.csv", "line 3", "cpu"}, "-1", "is negative");
  EXPECT_STREQ(error.what(), "pods.csv: line 3: cpu: \"-1\" is negative");
}

}  // namespace
}  // namespace stowage
