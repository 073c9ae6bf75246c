#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/table.hpp"

namespace stowage {

/// Whether a cell is what spreadsheets call a row that sums up others: "Total", "Average", "web Total".
bool is_summary_label(std::string_view cell);

/// Whether any cell of the table's present row is.
bool has_summary_label(const CsvTable& table);

/// Passes over a table's rows of totals, and makes one warning of them.
class TotalRows {
 public:
  explicit TotalRows(CsvTable& table) : table_(table) {}

  /// Moves the table to its next row that is no total. At the end, warns and returns false. A pod may be
  /// called "total", so `is_data` is asked of each row with such a label.
  template <typename IsData>
  bool next(std::vector<std::string>& warnings, const IsData& is_data) {
    while (table_.next()) {
      if (!has_summary_label(table_) || is_data()) return true;
      lines_.push_back(std::to_string(table_.line()));
    }
    warn(warnings);
    return false;
  }

 private:
  void warn(std::vector<std::string>& warnings) const;

  CsvTable& table_;
  std::vector<std::string> lines_;
};

}  // namespace stowage
