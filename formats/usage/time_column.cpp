#include "formats/usage/time_column.hpp"

#include <array>
#include <utility>

#include "formats/csv/totals.hpp"

namespace stowage {
namespace {

constexpr auto time_names = std::to_array<std::string_view>(
    {"time", "timestamp", "datetime", "date", "ts", "epoch", "unixtime", "time_utc", "timestamp_utc",
     "timestamp_ms", "timestamp_s", "time_ms", "time_s", "epoch_ms", "epoch_seconds"});

int column_by_name(const CsvTable& table) {
  if (const auto column = table.find_any(time_names)) return *column;
  // pandas writes an index of times first, under no name.
  return table.header()[0].empty() ? 0 : table.require("time");
}

}  // namespace

std::span<const std::string_view> TimeColumn::names() { return time_names; }

TimeColumn::TimeColumn(CsvTable& table) : TimeColumn(table, column_by_name(table)) {}

TimeColumn::TimeColumn(CsvTable& table, int column) : table_(table), column_(column) {
  const auto date = table.find("date");
  while (date && *date != column_ && table.next()) {
    if (has_summary_label(table) && !has_time() && !WrittenTime::parse(table.text(*date)).day_first) continue;
    if (!has_time()) clock_column_ = std::exchange(column_, *date);
    break;
  }
  for (table.rewind(); order_ == Order::open && table.next();) {
    if (!has_time()) continue;
    const auto& [day_first, month_first] = time_;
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

bool TimeColumn::has_time() {
  if (table_.blank(column_) || (clock_column_ && table_.blank(*clock_column_))) return false;
  const auto& [day_first, month_first] = parse();
  return day_first || month_first;
}

Timestamp TimeColumn::read() {
  const WrittenTime& time = parse();
  return settle(time, text_, [this] { return table_.where(column_); });
}

Timestamp TimeColumn::read(std::string_view text, const Location& where) const {
  return settle(WrittenTime::parse(text), text, [&] { return where; });
}

Timestamp TimeColumn::settle(const WrittenTime& time, std::string_view text,
                             const std::function<Location()>& where) const {
  const auto& [day_first, month_first] = time;
  const auto fail = [&](std::string_view problem) { throw InputError(where(), text, problem); };
  if (!day_first && !month_first) {
    fail(
        "is not a time; write it like 2025-03-01 14:00, with any zone as an offset, or as whole seconds "
        "since 1970");
  }
  if (order_ == Order::open && day_first != month_first) {
    fail("may have the day or the month first, and no other row tells; write dates like 2025-03-01");
  }
  const auto settled = order_ == Order::month_first ? month_first : day_first;
  if (!settled) fail("has its day and month the other way round from an earlier row");
  return *settled;
}

}  // namespace stowage
