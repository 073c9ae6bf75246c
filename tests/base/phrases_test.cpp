#include "base/phrases.hpp"

#include <gtest/gtest.h>

#include "cluster/objectives.hpp"

namespace stowage {
namespace {

TEST(Printable, EscapesWhatATerminalWouldObeyAndKeepsOtherText) {
  EXPECT_EQ(printable("a\x1b[2Jb\n"), "a\\x1b[2Jb\\x0a");
  EXPECT_EQ(printable("\xc2\x9b\xff"), "\\xc2\\x9b\\xff");
  EXPECT_EQ(printable("nœud-東京"), "nœud-東京");
}

TEST(Suggest, OffersACloseNameOrElseTheList) {
  EXPECT_EQ(suggest("utilisation", objective_names), "did you mean \"utilization\"?");
  EXPECT_TRUE(suggest("banana", objective_names).starts_with("expected one of health, resource"));
}

}  // namespace
}  // namespace stowage
