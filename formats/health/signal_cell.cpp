#include "formats/health/signal_cell.hpp"

#include <cmath>

#include "cluster/settings.hpp"
#include "formats/csv/field.hpp"

namespace stowage {

std::optional<double> read_signal(const CsvTable& table, int column) {
  if (table.blank(column)) return std::nullopt;
  if (table.text(column)[0] > '9') {
    if (const auto flag = parse_boolean(table.text(column))) return *flag ? 1 : 0;
  }
  const double value = table.number(column);
  if (std::abs(value) > HealthModel::max_signal) table.fail(column, "is too large");
  return value;
}

}  // namespace stowage
