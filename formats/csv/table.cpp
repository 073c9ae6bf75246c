#include "formats/csv/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/csv/field.hpp"
#include "formats/csv/price_cell.hpp"
#include "formats/input/encoding.hpp"
#include "formats/input/kubectl_text.hpp"
#include "formats/input/source.hpp"

namespace stowage {
namespace {

/// A spreadsheet's errors, such as #REF!, are not among them: there was a value, and it is not known to be 0.
constexpr auto words_for_no_value = std::to_array<std::string_view>(
    {"-",        "--",          "---",           "\u2013",        "\u2014",  "na",
     "n/a",      "n.a.",        "#n/a",          "#nv",           "nan",     "nat",
     "null",     "\\n",         "nil",           "none",          "blank",   "empty",
     "unset",    "not set",     "undefined",     "unknown",       "missing", "no data",
     "no value", "unavailable", "not available", "not applicable"});

}  // namespace

CsvTable::CsvTable(const std::filesystem::path& path, std::span<const std::string_view> keys)
    : CsvTable(read_text(path), path == "-" ? "standard input" : path.string(), keys) {}

CsvTable::CsvTable(std::string text, std::string file, std::span<const std::string_view> keys)
    : file_(std::move(file)),
      text_(table_as_utf8(std::move(text), file_)),
      layout_(find_layout(text_, keys, file_)),
      records_(body()) {
  if (header().empty()) throw InputError({file_}, "is empty; it needs a header row at least");
  // pandas and R write row numbers first, under no name. pandas names them when it reads that back.
  if (header()[0] == "Unnamed: 0" || header()[0] == "#") layout_.header[0].clear();
  for (int column = 1; column < std::ssize(header()); ++column) {
    if (header()[column].empty()) unnamed_.push_back(column);
  }
}

CsvTable::CsvTable(const LongTable& text, std::string file, std::span<const std::string_view> keys)
    : CsvTable(text.head(), std::move(file), keys) {
  long_table_ = &text;
  rewind();
}

CsvRecords CsvTable::body() const {
  return {text_, layout_.separator, layout_.body, long_table_ != nullptr ? long_table_->rest() : nullptr};
}

std::optional<int> CsvTable::find(std::string_view column_name) const {
  const std::string wanted = folded(column_name);
  std::optional<int> found;
  for (int column = 0; column < std::ssize(header()); ++column) {
    if (folded(header()[column]) != wanted) continue;
    if (found) throw InputError(where_named(column), header()[column], "names two columns");
    found = column;
  }
  return found;
}

std::optional<int> CsvTable::find_any(std::span<const std::string_view> column_names) const {
  for (const std::string_view column_name : column_names) {
    if (const auto column = find(column_name)) return column;
  }
  return std::nullopt;
}

int CsvTable::require(std::string_view column_name) const {
  if (const auto column = find(column_name)) return *column;
  refuse_kubectl_text(text_, file_, fmt::format(R"(give a CSV table with a column "{}")", column_name));
  const auto shown = std::span(header()).first(std::min<std::size_t>(header().size(), 12));
  throw InputError({file_, fmt::format("line {}", layout_.header_line)},
                   fmt::format(R"(no column is named "{}"; the header has "{:.300}")", column_name,
                               fmt::format("{}", fmt::join(shown, R"(", ")"))));
}

bool CsvTable::next() {
  while (records_.next()) {
    // Files that were joined end to end repeat their header.
    if (std::ranges::equal(records_.cells(), header())) continue;
    if (records_.starts_with_hash() && records_.cells().size() == 1) continue;
    check_row();
    return true;
  }
  return false;
}

void CsvTable::check_row() const {
  const auto row = [&] { return Location{file_, fmt::format("line {}", line())}; };
  const auto& cells = records_.cells();
  if (!records_.problem().empty()) throw InputError(row(), records_.problem());
  if (records_.starts_with_hash()) {
    fail(0, "may be a name or a comment; quote the name, or put a space after the #");
  }
  if (cells.size() > header().size()) {
    throw InputError(
        row(), cells.back(),
        fmt::format("is in column {}, but the header has {}; quote any cell that holds the separator",
                    cells.size(), header().size()));
  }
  for (const int column : unnamed_) {
    if (!text(column).empty()) fail(column, "is in a column with no name");
  }
}

void CsvTable::rewind() { records_ = body(); }

bool CsvTable::blank(int column) const {
  const std::string_view cell = text(column);
  if (cell.empty()) return true;
  constexpr std::size_t longest_word = 16;
  if (cell.size() > longest_word || (cell.back() >= '0' && cell.back() <= '9')) return false;
  const std::string lower = lower_case(cell);
  std::string_view word = lower;
  // As in kubectl's <none>, pandas' <NA> and a pivot table's (blank).
  if (word.size() > 2 && among(std::string{word.front(), word.back()}, {"<>", "()", "[]"}))
    word = word.substr(1, word.size() - 2);
  return among(word, words_for_no_value);
}

std::string_view CsvTable::name(int column) const {
  if (text(column).empty()) throw InputError(where(column), "is empty");
  return text(column);
}

Measure CsvTable::measure(int column) const { return measure_in(name(column), column); }

Measure CsvTable::measure_in(std::string_view cell, int column) const {
  const auto point = parse_measure(cell, '.');
  if (point && point->number.exponent != -3 && cell.find_first_of(",eE") == std::string_view::npos)
    return *point;
  const auto comma = parse_measure(cell, ',');
  if (!point && !comma) fail(column, "is not a number");
  if (!point || !comma || point->number == comma->number) return point ? *point : *comma;
  const char mark = decimal_mark(point->has_mark);
  if (mark == '?') {
    const Decimal& whole = point->has_mark ? comma->number : point->number;
    fail(column, fmt::format("may be a fraction or {0}; write {0}, or add a 0 to the fraction",
                             whole.value().value_or(HUGE_VAL)));
  }
  return mark == '.' ? *point : *comma;
}

/// For a cell such as 1.250 or 1,250. '?' when nothing decides.
char CsvTable::decimal_mark(bool cell_has_point) const {
  if (!mark_in_use_) mark_in_use_ = find_decimal_mark(body());
  if (*mark_in_use_ != 0) return *mark_in_use_;
  // Spreadsheets use semicolons where the comma is the decimal mark.
  if (layout_.separator == ';') return cell_has_point ? '?' : ',';
  return cell_has_point ? '.' : '?';
}

double CsvTable::number(int column) const {
  const Measure read = measure(column);
  if (!read.unit.empty()) fail(column, "is not a number");
  const auto value = read.number.value();
  if (!value) fail(column, "is too large");
  return *value;
}

double CsvTable::money(int column) const {
  const PriceCell price = PriceCell::parse(name(column));
  if (!price.currency.empty()) {
    if (!currency_.empty() && currency_ != price.currency) {
      fail(column, fmt::format("is not in {}, as the rows above are", currency_));
    }
    currency_ = price.currency;
  }
  const Measure read = measure_in(price.amount, column);
  if (!read.unit.empty()) fail(column, "is not a price; write it like 0.19, $0.19 hourly or 140 EUR/month");
  if (read.number.negative) fail(column, "is negative");
  const auto value = read.number.value();
  if (!value || *value / price.hours > static_cast<double>(max_amount)) fail(column, "is too large");
  return *value / price.hours;
}

std::int64_t CsvTable::integer(int column, std::int64_t least, std::int64_t most) const {
  const double value = number(column);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most) ||
      std::abs(value) > static_cast<double>(max_amount)) {
    fail(column, fmt::format("is not a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(value);
}

bool CsvTable::boolean(int column) const {
  if (const auto value = parse_boolean(name(column))) return *value;
  fail(column, "is neither true nor false");
}

Location CsvTable::where(int column) const {
  const std::string& title = header()[column];
  return {file_, fmt::format("line {}", line()),
          title.empty() ? fmt::format("column {}", column + 1) : title};
}

Location CsvTable::where_named(int column) const {
  return {file_, fmt::format("line {}", layout_.header_line), fmt::format("column {}", column + 1)};
}

void CsvTable::fail(int column, std::string_view problem) const {
  throw InputError(where(column), text(column), problem);
}

}  // namespace stowage
