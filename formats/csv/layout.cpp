#include "formats/csv/layout.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/csv/decimal.hpp"
#include "formats/csv/price_cell.hpp"

namespace stowage {
namespace {

constexpr std::size_t rows_examined = 30;

struct Row {
  int line = 0;
  std::size_t width = 0;  ///< Its cells that are not empty.
  bool has_key = false;
  bool has_number = false;
};

bool is_bare_number(std::string_view cell) {
  return std::ranges::any_of(std::string_view(".,"), [&](char mark) {
    const auto measure = parse_measure(cell, mark);
    return measure && measure->unit.empty();
  });
}

std::vector<Row> first_rows(std::string_view text, char separator, const std::vector<std::string>& keys) {
  std::vector<Row> rows;
  for (CsvRecords records(text, separator, {}); rows.size() < rows_examined && records.next();) {
    Row& row = rows.emplace_back(Row{.line = records.line()});
    for (const std::string_view cell : records.cells()) {
      if (cell.empty()) continue;
      ++row.width;
      row.has_key = row.has_key || std::ranges::find(keys, folded(cell)) != keys.end();
      row.has_number = row.has_number || is_bare_number(cell);
    }
  }
  return rows;
}

/// Requires a row.
Row header_among(const std::vector<Row>& rows) {
  const Row best =
      std::ranges::max(rows, {}, [](const Row& row) { return std::pair(row.has_key, row.width); });
  if (best.has_key) return best;
  // A header may leave its first cell empty, and rows their last.
  const std::size_t enough = std::min(best.width, std::max<std::size_t>(2, best.width / 2 + 1));
  return *std::ranges::find_if(rows, [&](const Row& row) { return row.width >= enough; });
}

}  // namespace

CsvLayout find_layout(std::string_view text, std::span<const std::string_view> keys,
                      const std::string& file) {
  std::vector<std::string> folded_keys;
  for (const std::string_view key : keys) folded_keys.push_back(folded(key));

  CsvLayout layout;
  std::vector<Row> rows;
  std::tuple<bool, bool, int, std::size_t> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<Row> split = first_rows(text, separator, folded_keys);
    if (split.empty()) return {};
    const Row header = header_among(split);
    // With no key to go by, the separator that splits the earliest row wins: decimal commas split later ones.
    const std::tuple merit(header.has_key, header.width > 1, header.has_key ? 0 : -header.line, header.width);
    if (!rows.empty() && merit <= best) continue;
    best = merit;
    rows = std::move(split);
    layout = {.separator = separator, .header_line = header.line};
  }

  for (CsvRecords records(text, layout.separator, {}); records.next();) {
    if (records.line() < layout.header_line) continue;
    if (!records.problem().empty()) {
      throw InputError({file, fmt::format("line {}", records.line())}, records.problem());
    }
    layout.header.assign(records.cells().begin(), records.cells().end());
    layout.body = records.after();
    break;
  }
  for (const Row& row : rows) {
    const std::size_t width = std::get<3>(best);
    if (row.line < layout.header_line && row.has_number && row.width >= std::min<std::size_t>(width, 3)) {
      throw InputError(
          {file, fmt::format("line {}", row.line)},
          fmt::format("looks like data, but the header is on line {}; move the header to the top",
                      layout.header_line));
    }
  }
  return layout;
}

char find_decimal_mark(CsvRecords records) {
  char found = 0;
  while (records.next()) {
    for (std::string_view cell : records.cells()) {
      if (cell.find_first_of(".,") == std::string_view::npos) continue;
      cell = PriceCell::parse(cell).amount;
      const auto point = parse_measure(cell, '.');
      const auto comma = parse_measure(cell, ',');
      if (point.has_value() == comma.has_value()) continue;
      const Measure& only = point ? *point : *comma;
      if (!only.has_mark || only.unit.find_first_of("0123456789") != std::string_view::npos) continue;
      const char mark = point ? '.' : ',';
      if (found != 0 && found != mark) return '?';
      found = mark;
    }
  }
  return found;
}

}  // namespace stowage
