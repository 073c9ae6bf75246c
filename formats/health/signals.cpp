#include "formats/health/signals.hpp"

#include <algorithm>
#include <set>

#include "formats/csv/tally.hpp"
#include "formats/csv/totals.hpp"
#include "formats/health/history_columns.hpp"
#include "formats/health/moments.hpp"
#include "formats/health/signal_cell.hpp"
#include "formats/input/node_finder.hpp"

namespace stowage {
namespace {

using Signals = decltype(Node::signals);
using Columns = std::vector<std::pair<const HealthModel::Term*, int>>;

struct Reading {
  Signals signals;
  double time = 0;
  int line = 0;
};

Columns columns_for(const HealthModel& model, const CsvTable& table) {
  Columns columns;
  for (const HealthModel::Term& term : model.terms) {
    const bool built_in = std::ranges::count(HealthModel::built_in, term.signal) > 0;
    if (!built_in || table.find(term.signal)) columns.emplace_back(&term, table.require(term.signal));
  }
  if (columns.empty()) {
    throw InputError(
        {table.file()},
        "has no column that the health model reads; give a model of these signals with --health-model");
  }
  return columns;
}

Signals read_row(const CsvTable& table, const Columns& columns) {
  Signals signals;
  for (const auto& [term, column] : columns) {
    const auto value = read_signal(table, column);
    if (!value) continue;
    if (term->log1p && *value <= -1) table.fail(column, "has no log1p, which the health model takes of it");
    signals[term->signal] = *value;
  }
  return signals;
}

}  // namespace

void add_signals(Snapshot& snapshot, const HealthModel& model, const std::filesystem::path& file,
                 std::vector<std::string>& warnings) {
  CsvTable table(file, node_column_names);
  auto key = table.find_any(node_column_names);
  if (!key) key = table.find("name");
  if (!key) key = table.require("node");
  const Columns columns = columns_for(model, table);
  std::optional<Moments> moments;
  if (const auto time = table.find_any(moment_names)) moments.emplace(table, *time);

  const NodeFinder nodes(snapshot);
  std::map<int, Reading> latest;
  std::set<std::string> unknown_names;
  TotalRows totals(table);
  while (totals.next(warnings, [&] { return nodes.find(table.text(*key)).has_value(); })) {
    const auto node = nodes.find(table.name(*key));
    if (!node) {
      unknown_names.emplace(table.name(*key));
      continue;
    }
    const Reading reading{read_row(table, columns), moments ? moments->read() : 0, table.line()};
    Reading& kept = latest.try_emplace(*node, reading).first->second;
    if (kept.time == reading.time && kept.signals != reading.signals) {
      table.fail(*key,
                 fmt::format("has other signals on line {}; give each node one row, or each row its own time",
                             kept.line));
    }
    if (kept.time < reading.time) kept = reading;
  }
  if (latest.empty() && !snapshot.nodes.empty()) {
    throw InputError({table.file()}, fmt::format("names no node of the snapshot, such as \"{}\"",
                                                 snapshot.nodes.front().name));
  }
  for (auto& [node, reading] : latest) snapshot.nodes[node].signals = std::move(reading.signals);
  Tally unknown;
  for (const std::string& name : unknown_names) unknown.add(name);
  unknown.warn(warnings, table.file() + ": ignored the signals of nodes that the snapshot lacks");
}

}  // namespace stowage
