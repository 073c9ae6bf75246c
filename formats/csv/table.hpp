#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/input_error.hpp"
#include "formats/csv/decimal.hpp"
#include "formats/csv/layout.hpp"
#include "formats/csv/long_table.hpp"
#include "formats/csv/records.hpp"

namespace stowage {

/// A cursor over a table as spreadsheets and people save it. docs/csv-input.md lists what it takes.
///
///     CsvTable table(path, keys);
///     const int node = table.require("node"), price = table.require("price");
///     while (table.next()) prices[std::string(table.name(node))] = table.money(price);
///
/// It holds the file's text and one row. Whatever it cannot read, or could read in two ways, throws an
/// InputError with the file, the line, the column and the value.
class CsvTable {
 public:
  /// `keys` are column names of which the header should hold one. They tell it from a title above it.
  CsvTable(const std::filesystem::path& path, std::span<const std::string_view> keys);
  CsvTable(std::string text, std::string file, std::span<const std::string_view> keys);

  /// Holds only a block of the text at a time. `text` must outlive the table.
  CsvTable(const LongTable& text, std::string file, std::span<const std::string_view> keys);
  CsvTable(const CsvTable&) = delete;
  CsvTable& operator=(const CsvTable&) = delete;

  const std::string& file() const { return file_; }

  /// The columns' names as written. A column with an empty name is empty, or else numbers the rows.
  const std::vector<std::string>& header() const { return layout_.header; }

  /// The column with this name, in any letter case and punctuation. Two of them are an error.
  std::optional<int> find(std::string_view column_name) const;
  int require(std::string_view column_name) const;

  /// The column with the first of these names that the header has.
  std::optional<int> find_any(std::span<const std::string_view> column_names) const;

  /// Moves to the next row, or at first to the first. False at the end.
  bool next();
  void rewind();
  int line() const { return records_.line(); }

  /// A cell of this row. It lasts until `next`.
  std::string_view text(int column) const {
    const auto& cells = records_.cells();
    return column < std::ssize(cells) ? cells[column] : std::string_view();
  }

  /// Whether the cell is empty or says so: "-", "n/a", "null", "<none>", "unavailable" and the like.
  bool blank(int column) const;

  /// These read a cell that must not be blank.
  std::string_view name(int column) const;
  Measure measure(int column) const;  ///< Leaves the sign and the unit to the caller.
  double number(int column) const;
  double money(int column) const;  ///< For an hour, and not negative. Any currency is that of all rows.
  std::int64_t integer(int column, std::int64_t least, std::int64_t most) const;
  bool boolean(int column) const;

  /// Where this row's cell is, and where the column's name is.
  Location where(int column) const;
  Location where_named(int column) const;

  /// Throws an InputError about this row's cell. `problem` starts with a verb.
  [[noreturn]] void fail(int column, std::string_view problem) const;

 private:
  CsvRecords body() const;
  void check_row() const;
  Measure measure_in(std::string_view cell, int column) const;
  char decimal_mark(bool cell_has_point) const;

  std::string file_;
  std::string text_;  ///< All of it, or a long table's head.
  const LongTable* long_table_ = nullptr;
  CsvLayout layout_;
  CsvRecords records_;
  std::vector<int> unnamed_;
  mutable std::optional<char> mark_in_use_;
  mutable std::string_view currency_;
};

}  // namespace stowage
