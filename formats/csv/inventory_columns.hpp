#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/csv/resource_column.hpp"
#include "formats/csv/table.hpp"
#include "formats/csv/totals.hpp"

namespace stowage {

/// A column that a table of nodes or pods may have, and other names that people give it.
struct KnownColumn {
  std::string_view name;
  std::vector<std::string_view> aliases;
};

/// What each column of a table of nodes or pods is: a known one, a resource, or text to pass over.
class InventoryColumns {
 public:
  /// The first of `known` names the rows, and is required. Warns of each column that it passes over, and
  /// throws InputError for one that is given twice or is a slip of the hand away from one that is missing.
  InventoryColumns(CsvTable& table, std::span<const KnownColumn> known, std::vector<std::string>& warnings);

  int key() const { return key_; }

  /// A known column, if the table has it and the present row's cell is not blank.
  std::optional<int> filled(std::string_view name) const;

  /// The present row's text in a known column. Empty when it is blank, and in composed form.
  std::string text(std::string_view name) const;

  /// The same cell as it stands, even if it is a word for no value.
  std::string written(std::string_view name) const;

  const std::vector<std::pair<int, ResourceColumn>>& resources() const { return resources_; }

  /// Moves the table to its next row, passing over a row of totals with a warning. False at the end.
  bool next(std::vector<std::string>& warnings);

  /// The present row's amounts, without those that are blank.
  Resources amounts(Round bytes);

 private:
  void add_resource(int column, ResourceColumn resource);
  void check_spelling(int column, std::span<const KnownColumn> known) const;
  bool holds_numbers(int column, const ResourceColumn& resource, std::vector<std::string>& warnings);
  bool is_total();
  std::vector<int> add_maximums(std::vector<std::string>& titles);

  CsvTable& table_;
  int key_ = 0;
  std::map<std::string_view, int> known_;
  std::vector<std::pair<int, ResourceColumn>> resources_;

  /// Of a column's amounts in the rows so far.
  struct Summary {
    double sum = 0;
    double subtotal = 0;  ///< Since the last row of totals.
    int count = 0;
  };
  std::map<int, Summary> summaries_;
  TotalRows totals_;
};

}  // namespace stowage
