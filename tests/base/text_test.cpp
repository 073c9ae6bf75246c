#include "base/text.hpp"

#include <cstdint>

#include <gmock/gmock.h>

namespace stowage {
namespace {

TEST(ParseNumber, TakesAllOfTheTextOrNothing) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_EQ(parse_number<double>("1e3"), 1000);
  for (const char* text : {"", " 1", "1 ", "+1", "1x", "1.5", "-1", "256"})
    EXPECT_EQ(parse_number<std::uint8_t>(text), std::nullopt) << text;
}

TEST(ListItems, AreTrimmedAndNeverEmpty) {
  EXPECT_THAT(list_items(" a,,b c; \u00a0d,", ",;"), testing::ElementsAre("a", "b c", "d"));
  EXPECT_THAT(list_items(" , ", ","), testing::IsEmpty());
}

}  // namespace
}  // namespace stowage
