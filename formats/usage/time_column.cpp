#include "formats/usage/time_column.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/csv/field.hpp"

namespace stowage {
namespace {

constexpr auto time_names = std::to_array<std::string_view>(
    {"time", "timestamp", "datetime", "date", "ts", "epoch", "unixtime", "time_utc", "timestamp_utc",
     "timestamp_ms", "timestamp_s", "time_ms", "time_s", "epoch_ms", "epoch_seconds"});

}  // namespace

std::span<const std::string_view> TimeColumn::names() { return time_names; }

TimeColumn::TimeColumn(CsvTable& table) : table_(table) {
  const auto name =
      std::ranges::find_if(time_names, [&](std::string_view each) { return table.find(each).has_value(); });
  // pandas writes an index of times first, under no name.
  if (name != time_names.end() || !table.header()[0].empty()) {
    column_ = table.require(name == time_names.end() ? "time" : *name);
  }
  const auto date = table.find("date");
  if (date && *date != column_ && table.next() && !parse().day_first && !time_.month_first) {
    clock_column_ = std::exchange(column_, *date);
  }
  for (table.rewind(); order_ == Order::open && table.next();) {
    const auto& [day_first, month_first] = parse();
    if (day_first.has_value() != month_first.has_value())
      order_ = day_first ? Order::day_first : Order::month_first;
  }
  table.rewind();
}

const WrittenTime& TimeColumn::parse() {
  if (!clock_column_ && table_.text(column_) == text_) return time_;
  text_ = table_.name(column_);
  if (clock_column_) text_.append(" ").append(table_.name(*clock_column_));
  time_ = WrittenTime::parse(text_);
  return time_;
}

Timestamp TimeColumn::read() {
  const auto& [day_first, month_first] = parse();
  const auto fail = [&](std::string_view problem) {
    throw InputError(table_.where(column_), text_, problem);
  };
  if (!day_first && !month_first) {
    fail(
        "is not a time; write it like 2025-03-01 14:00, with any zone as an offset, or as whole seconds "
        "since 1970");
  }
  if (order_ == Order::open && day_first != month_first) {
    fail("may have the day or the month first, and no other row tells; write dates like 2025-03-01");
  }
  const auto time = order_ == Order::month_first ? month_first : day_first;
  if (!time) fail("has its day and month the other way round from an earlier row");
  return *time;
}

}  // namespace stowage
