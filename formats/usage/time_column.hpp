#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cluster/pod.hpp"
#include "formats/csv/table.hpp"
#include "formats/usage/written_time.hpp"

namespace stowage {

/// The times of a table's rows: in one column, or in one of dates and one of times of day.
class TimeColumn {
 public:
  static std::span<const std::string_view> names();

  /// Reads ahead until a date shows whether days or months come first, and rewinds the table. Throws
  /// InputError when it has no such column.
  explicit TimeColumn(CsvTable& table);

  /// The same, for a column that the caller has chosen.
  TimeColumn(CsvTable& table, int column);

  bool includes(int column) const { return column == column_ || column == clock_column_; }

  /// Whether the table's present row has a time, in either order of day and month.
  bool has_time();

  /// Of the table's present row. Throws InputError for what is no time, or could be two.
  Timestamp read();

  /// A time from elsewhere, with its day and month in the table's order.
  Timestamp read(std::string_view text, const Location& where) const;

 private:
  const WrittenTime& parse();
  Timestamp settle(const WrittenTime& time, std::string_view text,
                   const std::function<Location()>& where) const;

  enum class Order { open, day_first, month_first };

  const CsvTable& table_;
  int column_ = 0;
  std::optional<int> clock_column_;
  Order order_ = Order::open;
  std::string text_;  ///< A long table repeats each time, so the last is remembered.
  WrittenTime time_;
};

}  // namespace stowage
