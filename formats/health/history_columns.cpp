#include "formats/health/history_columns.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "formats/csv/field.hpp"
#include "formats/csv/tally.hpp"
#include "formats/health/signal_cell.hpp"

namespace stowage {
namespace {

/// "node_id", "Node ID" and "nodeId" all give "id".
std::string last_word(std::string_view name) {
  const auto is = [&](int (*kind)(int), std::size_t at) {
    return kind(static_cast<unsigned char>(name[at])) != 0;
  };
  std::size_t start = name.size();
  while (start > 0 && is(std::isalnum, start - 1)) {
    --start;
    if (start > 0 && is(std::isupper, start) && is(std::islower, start - 1)) break;
  }
  return lower_case(name.substr(start));
}

/// Identifiers are often numbers, from which a model would learn only who failed before.
bool names_an_id(std::string_view name) {
  constexpr auto things =
      std::to_array<std::string_view>({"", "node", "host", "server", "machine", "instance", "device", "drive",
                                       "asset", "serial", "cluster", "zone", "rack", "slot", "model", "row"});
  constexpr auto id_words =
      std::to_array<std::string_view>({"id", "uid", "uuid", "guid", "name", "serial", "index"});
  constexpr auto endings = std::to_array<std::string_view>({"", "id", "name", "number", "no", "nr", "num"});
  const std::string whole = folded(name);
  return among(last_word(name), id_words) || std::ranges::any_of(things, [&](std::string_view thing) {
           return whole.starts_with(thing) && among(whole.substr(thing.size()), endings);
         });
}

/// A column of mostly numbers is a signal, in which the odd word is then an error.
std::vector<int> without_text(CsvTable& table, const std::vector<int>& columns,
                              std::vector<std::string>& warnings) {
  std::vector<std::int64_t> lead(table.header().size());
  while (table.next()) {
    for (const int column : columns) {
      if (table.blank(column)) continue;
      const std::string_view cell = table.text(column);
      const auto is_number = [&](char mark) {
        const auto measure = parse_measure(cell, mark);
        return measure && measure->unit.empty();
      };
      lead[column] += is_number('.') || is_number(',') || parse_boolean(cell) ? 1 : -1;
    }
  }
  table.rewind();
  std::vector<int> kept;
  Tally text;
  for (const int column : columns) {
    if (lead[column] >= 0) {
      kept.push_back(column);
    } else {
      text.add(table.header()[column]);
    }
  }
  text.warn(warnings, table.file() + ": left out columns that hold text and not plain numbers");
  return kept;
}

int label_column(const CsvTable& table, const HistoryChoices& choices) {
  if (!choices.label.empty()) return table.require(choices.label);
  if (const auto found = table.find_any(outcome_names)) return *found;
  throw InputError({table.file()},
                   R"(has no column named "label" or "failed"; name the outcome's column with --label)");
}

}  // namespace

HistoryColumns choose_columns(CsvTable& table, const HistoryChoices& choices,
                              std::vector<std::string>& warnings) {
  HistoryColumns columns{label_column(table, choices),
                         choices.time.empty() ? table.find_any(moment_names) : table.require(choices.time)};
  std::vector<int> ignored(choices.ignore.size());
  std::ranges::transform(choices.ignore, ignored.begin(),
                         [&](const std::string& name) { return table.require(name); });
  for (const std::string& name : choices.features) {
    const int column = table.require(name);
    if (column == columns.label) throw InputError({.field = "--features"}, name, "is the outcome");
    if (std::ranges::count(columns.signals, column) == 0) columns.signals.push_back(column);
  }
  for (int column = 0; column < std::ssize(table.header()) && columns.signals.size() <= max_signals;
       ++column) {
    const std::string& name = table.header()[column];
    if (name.empty() || column == columns.label || column == columns.time ||
        std::ranges::count(columns.signals, column) > 0)
      continue;
    const bool passed_over = !choices.features.empty() || std::ranges::count(ignored, column) > 0;
    if (passed_over || names_an_id(name) || among(folded(name), moment_names) ||
        among(folded(name), outcome_names)) {
      columns.unused.push_back(name);
    } else {
      columns.signals.push_back(table.require(name));
    }
  }
  if (columns.signals.size() > max_signals) {
    throw InputError(
        {table.file()},
        fmt::format("has more than the limit of {} signals; choose some with --features", max_signals));
  }
  if (choices.features.empty()) columns.signals = without_text(table, columns.signals, warnings);
  if (columns.signals.empty()) throw InputError({table.file()}, "has no column of numbers to predict from");
  return columns;
}

}  // namespace stowage
