#pragma once

#include <optional>

#include "formats/csv/table.hpp"

namespace stowage {

/// Whether a cell of this row is blank, or NaN, as monitoring systems write a reading that they lack.
bool is_missing(const CsvTable& table, int column);

/// A number, or 1 or 0 for true or false. None when it is missing.
std::optional<double> read_signal(const CsvTable& table, int column);

}  // namespace stowage
