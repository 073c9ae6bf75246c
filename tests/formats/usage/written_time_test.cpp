#include "formats/usage/written_time.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

TEST(WrittenTime, ReadsEachSpellingOfOneMoment) {
  for (const char* text : {"2023-11-14T22:13:20Z",
                           "2023-11-14 22:13:20",
                           "2023-11-14 22:13:20.75",
                           "2023/11/14 22:13:20",
                           "2023-11-14 23:13:20+01",
                           "2023-11-14 17:13:20 -0500",
                           "2023-11-14 22:13:20 +0000 UTC",
                           "20231114T221320Z",
                           "20231114221320",
                           "14.11.2023 22:13:20",
                           "14 Nov 2023 22:13:20",
                           "14-Nov-23 22:13:20",
                           "November 14th, 2023 at 10:13:20 PM",
                           "Tue, 14 Nov 2023 22:13:20 GMT",
                           "Tue Nov 14 22:13:20 UTC 2023",
                           "1700000000",
                           "1700000000.5",
                           "1700000000123",
                           "1700000000123456789",
                           "1,700,000,000"}) {
    const WrittenTime time = WrittenTime::parse(text);
    EXPECT_EQ(time.day_first, 1'700'000'000) << text;
    EXPECT_EQ(time.month_first, 1'700'000'000) << text;
  }
}

TEST(WrittenTime, TakesACompactHourForADateAndNotForAnEpochTime) {
  EXPECT_EQ(WrittenTime::parse("2023111422").day_first, 1'699'999'200);
  EXPECT_EQ(WrittenTime::parse("202311142213").day_first, 1'699'999'980);
}

TEST(WrittenTime, GivesEachOrderThatADateAllows) {
  const auto of = [](const char* text) { return WrittenTime::parse(text).day_first; };
  EXPECT_EQ(WrittenTime::parse("05/08/2013 12:30 AM").day_first, of("2013-08-05 00:30"));
  EXPECT_EQ(WrittenTime::parse("05/08/2013 12:30 AM").month_first, of("2013-05-08 00:30"));
  EXPECT_EQ(WrittenTime::parse("11/14/23").day_first, std::nullopt);
  EXPECT_EQ(WrittenTime::parse("11/14/23").month_first, of("2023-11-14"));
}

TEST(WrittenTime, RefusesWhatIsNoCertainTime) {
  for (const char* text :
       {"", "noon", "12:30", "45244.5", "7", "-1700000000", "1.7E+09", "2023-02-30", "23-11-14",
        "2023-11-14 25:00", "2023-11-14 22:13 CST", "2023-11-14 22:13 PM", "9999-01-01"}) {
    const WrittenTime time = WrittenTime::parse(text);
    EXPECT_FALSE(time.day_first || time.month_first) << text;
  }
}

}  // namespace
}  // namespace stowage
