#pragma once

#include <optional>

#include "formats/csv/table.hpp"

namespace stowage {

/// A number, or 1 or 0 for true or false. None when it is missing.
std::optional<double> read_signal(const CsvTable& table, int column);

}  // namespace stowage
