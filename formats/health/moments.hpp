#pragma once

#include <optional>
#include <string_view>

#include "formats/csv/table.hpp"
#include "formats/usage/time_column.hpp"

namespace stowage {

/// A column that puts rows in order of time: dates, or numbers of days or of any other unit.
class Moments {
 public:
  /// The first time says which. Reads ahead, and rewinds the table. The table must outlive this object.
  Moments(CsvTable& table, int column);

  /// This row's. Dates are in seconds.
  double read();

  /// A time from elsewhere, on the same scale.
  double parse(std::string_view text, const Location& where) const;

 private:
  const CsvTable& table_;
  int column_;
  std::optional<TimeColumn> dates_;  ///< None for numbers.
};

}  // namespace stowage
