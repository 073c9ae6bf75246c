#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "formats/csv/table.hpp"

// The columns that a price list and a catalog have in common.

namespace stowage {

/// A column of prices, each for so many hours unless its cell names a period.
struct PriceColumn {
  int column = 0;
  double hours = 1;

  /// The present row's price for an hour. Throws InputError.
  double read(const CsvTable& table) const;
};

/// The names of a column of on-demand prices, which tell the header from a title.
std::span<const std::string_view> on_demand_column_names();

/// Throws InputError when there is none.
PriceColumn require_on_demand_column(const CsvTable& table);

std::optional<PriceColumn> find_spot_column(const CsvTable& table);
std::optional<int> find_type_column(const CsvTable& table);

}  // namespace stowage
