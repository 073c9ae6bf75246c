#include "formats/health/moments.hpp"

#include "formats/csv/totals.hpp"

namespace stowage {
namespace {

std::optional<double> plain_number(std::string_view text) {
  for (const char mark : {'.', ','}) {
    const auto measure = parse_measure(text, mark);
    if (measure && measure->unit.empty()) return measure->number.value();
  }
  return std::nullopt;
}

bool holds_dates(CsvTable& table, int column) {
  while (table.next()) {
    if (table.blank(column) || is_summary_label(table.text(column))) continue;
    // Seconds since 1970 and 20130501 are dates too, so that a split may be spelt as one.
    return !plain_number(table.text(column)) || WrittenTime::parse(table.text(column)).day_first;
  }
  return false;
}

}  // namespace

Moments::Moments(CsvTable& table, int column) : table_(table), column_(column) {
  const bool dates = holds_dates(table, column);
  table.rewind();
  if (dates) dates_.emplace(table, column);
}

double Moments::read() { return dates_ ? static_cast<double>(dates_->read()) : table_.number(column_); }

double Moments::parse(std::string_view text, const Location& where) const {
  if (dates_) return static_cast<double>(dates_->read(text, where));
  if (const auto number = plain_number(text)) return *number;
  throw InputError(where, text,
                   "is not a number, as the times in the column " + table_.header()[column_] + " are");
}

}  // namespace stowage
