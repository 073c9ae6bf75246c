#include "service/loop/windows.hpp"

#include <gmock/gmock.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/input/timestamp.hpp"

namespace stowage::service {
namespace {

/// "FROM UNTIL", in UTC. 2026-03-02 is a Monday.
std::string opening(const std::vector<std::string>& windows, const char* now, const char* zone = "UTC") {
  const auto [from, until] = Windows(windows, zone).at_or_after(Time(parse_timestamp(now).value()));
  const auto shown = [](Time time) {
    return describe_time(static_cast<Timestamp>(time.count())).substr(5, 11);
  };
  return shown(from) + " " + (until ? shown(*until) : "never");
}

TEST(MaintenanceWindows, HoursPastMidnightBelongToTheDayOnWhichTheyBegin) {
  EXPECT_EQ(opening({"Mon-Fri 22:00-06:00"}, "2026-03-07T05:59:00Z"), "03-06T22:00 03-07T06:00");
  EXPECT_EQ(opening({"Mon-Fri 22:00-06:00"}, "2026-03-07T06:00:00Z"), "03-09T22:00 03-10T06:00");
}

TEST(MaintenanceWindows, ThoseThatMeetAreOne) {
  EXPECT_EQ(opening({"Fri 22:00-06:00", "Sat,Sun"}, "2026-03-04T12:00:00Z"), "03-06T22:00 03-09T00:00");
  EXPECT_EQ(opening({"Mon-Sun"}, "2026-03-04T12:00:00Z"), "03-04T00:00 never");
  EXPECT_EQ(opening({}, "2026-03-04T12:00:00Z"), "03-04T12:00 never");
}

TEST(MaintenanceWindows, FollowTheZonesClockThroughItsChanges) {
  EXPECT_EQ(opening({"22:00-06:00"}, "2026-03-28T12:00:00Z", "Europe/Berlin"), "03-28T21:00 03-29T04:00");
  // The clock skips that hour on the 29th.
  EXPECT_EQ(opening({"Sun 02:00-03:00"}, "2026-03-28T12:00:00Z", "Europe/Berlin"), "04-05T00:00 04-05T01:00");
}

TEST(MaintenanceWindows, AreReadAsPeopleTypeThem) {
  for (const char* text : {"saturday-monday 1:00-5:30", "SAT, Sun, Mon 01:00 – 05:30", "01:00-05:30 Sat–Mon"})
    EXPECT_EQ(opening({text}, "2026-03-03T00:00:00Z"), "03-07T01:00 03-07T05:30") << text;
}

TEST(MaintenanceWindows, RefuseWhatIsNotClear) {
  for (const char* text :
       {"", "weekends", "22:00", "22-06", "10:00-10:00", "1:00-2:00 3:00-4:00", "25:00-1:00", "S"})
    EXPECT_THROW(Windows({text}, "UTC"), InputError) << text;
  for (const char* zone : {"Berlin", "", "/etc/passwd", "localtime"})
    EXPECT_THROW(Windows({}, zone), InputError) << zone;
}

}  // namespace
}  // namespace stowage::service
