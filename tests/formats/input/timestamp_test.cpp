#include "formats/input/timestamp.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

TEST(Timestamp, ReadsRfc3339) {
  EXPECT_EQ(parse_timestamp("1970-01-01T00:00:00Z"), 0);
  for (const char* text : {"2024-02-29T12:00:00Z", "2024-02-29t12:00:00.999999z", "2024-02-29 13:30:00+01:30",
                           "2024-02-29T14:00:00+0200", "2024-02-28T23:00:00.5-13:00"}) {
    EXPECT_EQ(parse_timestamp(text), 1'709'208'000) << text;
  }
}

TEST(Timestamp, RefusesTheRest) {
  for (const char* text : {"", "2024-02-29", "2024-02-29T12:00:00", "2023-02-29T12:00:00Z",
                           "2024-13-01T12:00:00Z", "2024-02-29T24:00:00Z", "2024-02-29T12:00:00.Z",
                           "2024-02-29T12:00:00.5", "2024-02-29T12:00:00+25:00", "2024-02-29T12:00:00Zx"}) {
    EXPECT_EQ(parse_timestamp(text), std::nullopt) << text;
  }
}

TEST(Timestamp, NeedsEveryFigure) {
  for (const char* text :
       {"2024-2-9T1:0:0Z", "24-02-29T12:00:00Z", "2024-02-29T12:00:00+01", "infinite-future",
        " 2024-02-29T12:00:00Z", "2024-02-29T12:00:00Z    ", "2024-02-29T12:00:00+01:00:30"}) {
    EXPECT_EQ(parse_timestamp(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace stowage
