#include "formats/health/history_reader.hpp"

#include <algorithm>
#include <cmath>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/csv/field.hpp"
#include "formats/csv/tally.hpp"
#include "formats/csv/totals.hpp"
#include "formats/health/history_columns.hpp"
#include "formats/health/moments.hpp"
#include "formats/health/signal_cell.hpp"

namespace stowage {
namespace {

constexpr std::size_t max_history_values = 200'000'000;

bool means_well(std::string_view word) {
  constexpr auto words = std::to_array<std::string_view>(
      {"ok", "healthy", "ishealthy", "normal", "good", "up", "alive", "survived"});
  return std::ranges::count(words, folded(word)) > 0;
}

/// `inverted` is for a column in which true means that all was well.
bool read_failed(const CsvTable& table, int column, bool inverted) {
  constexpr auto failures =
      std::to_array<std::string_view>({"fail", "failed", "failure", "fault", "faulty", "down", "dead"});
  const std::string_view cell = table.text(column);
  if (const auto flag = parse_boolean(cell)) return *flag != inverted;
  if (means_well(cell)) return false;
  if (std::ranges::count(failures, folded(cell)) > 0) return true;
  if (cell[0] <= '9') {
    const double value = table.number(column);
    if (value == 0 || value == 1) return (value == 1) != inverted;
  }
  table.fail(column, "is not an outcome; write 1 for a failure and 0 for none");
}

}  // namespace

LoadedHistory read_health_history(const std::filesystem::path& file, const HistoryChoices& choices) {
  std::vector<std::string_view> keys(outcome_names.begin(), outcome_names.end());
  if (!choices.label.empty()) keys = {choices.label};
  CsvTable table(file, keys);
  LoadedHistory loaded;
  const HistoryColumns columns = choose_columns(table, choices, loaded.warnings);
  loaded.unused = columns.unused;
  HealthHistory& history = loaded.history;
  history.label = table.header()[columns.label];
  for (const int column : columns.signals) history.signals.push_back({table.header()[column]});
  const bool inverted = means_well(history.label);
  if (inverted)
    loaded.warnings.push_back(
        printable(fmt::format("{}: a failure is a row in which {} is 0", table.file(), history.label)));

  std::optional<Moments> moments;
  if (columns.time) {
    moments.emplace(table, *columns.time);
    loaded.time_column = table.header()[*columns.time];
  } else if (!choices.split.empty()) {
    throw InputError({table.file()}, "has no column of times to split by; name it with --time");
  }

  Tally incomplete;
  // With no name to look up, a row of totals is one that has no time, or else whose label comes first.
  const auto is_data = [&] {
    if (columns.time) return !table.blank(*columns.time) && !is_summary_label(table.text(*columns.time));
    return !is_summary_label(table.text(0));
  };
  TotalRows totals(table);
  while (totals.next(loaded.warnings, is_data)) {
    if (table.blank(columns.label) || (moments && table.blank(*columns.time))) {
      incomplete.add(fmt::format("line {}", table.line()));
      continue;
    }
    if (history.failed.size() * history.signals.size() > max_history_values) {
      throw InputError({table.file()},
                       fmt::format("holds more than the limit of {} readings", max_history_values));
    }
    history.failed.push_back(read_failed(table, columns.label, inverted));
    for (std::size_t i = 0; i < columns.signals.size(); ++i) {
      history.signals[i].values.push_back(read_signal(table, columns.signals[i]).value_or(NAN));
    }
    if (!moments) continue;
    history.times.push_back(moments->read());
    loaded.time_names.try_emplace(history.times.back(), table.text(*columns.time));
  }
  incomplete.warn(loaded.warnings, table.file() + ": left out rows that lack their outcome or their time");
  if (history.failed.empty()) throw InputError({table.file()}, "has no row with an outcome");
  if (!choices.split.empty()) loaded.split = moments->parse(choices.split, {.field = "--split"});
  return loaded;
}

}  // namespace stowage
