#include "formats/csv/workload_tables.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/unicode.hpp"
#include "formats/csv/resource_column.hpp"
#include "formats/csv/tally.hpp"
#include "formats/csv/totals.hpp"
#include "formats/csv/workload_index.hpp"

namespace stowage {
namespace {

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != std::string_view::npos; }

/// Periods may have any names. But among numbered ones, a column such as "replicas" is not a period.
std::vector<int> period_columns(const CsvTable& table, int workload, int resource,
                                std::vector<std::string>& warnings) {
  const auto& header = table.header();
  const bool numbered = std::ranges::count_if(header, has_digit) * 2 >= std::ssize(header) - 2;
  std::vector<int> periods;
  Tally ignored;
  for (int column = 0; column < std::ssize(header); ++column) {
    if (column == workload || column == resource || header[column].empty()) continue;
    if (numbered && !has_digit(header[column])) {
      ignored.add(header[column]);
    } else {
      periods.push_back(column);
    }
  }
  ignored.warn(warnings, table.file() + ": ignored columns that are not named like the periods");
  if (periods.empty() || periods.size() > max_forecast_periods) {
    throw InputError({table.file()}, fmt::format("has {} columns for periods, but needs from 1 to {}",
                                                 periods.size(), max_forecast_periods));
  }
  return periods;
}

/// Spelt as the nodes spell it.
ResourceColumn resource_of_row(const CsvTable& table, int column,
                               const std::set<std::string_view>& supplied) {
  ResourceColumn named = ResourceColumn::named(table.name(column));
  if (supplied.contains(named.resource)) return named;
  const ResourceKind kind = kind_of(named.resource);
  const auto same_kind = [&](std::string_view other) { return kind_of(other) == kind; };
  if ((named.resource == "storage" || named.resource == "gpu") &&
      std::ranges::count_if(supplied, same_kind) == 1) {
    return {std::string(*std::ranges::find_if(supplied, same_kind)), named.unit};
  }
  const std::vector<std::string_view> names(supplied.begin(), supplied.end());
  table.fail(column, fmt::format("is no resource of the nodes; {}", suggest(named.resource, names)));
}

void set_periods(Forecast& forecast, int periods, const CsvTable& table) {
  if (!forecast.empty() && forecast.periods != periods) {
    throw InputError({table.file()}, fmt::format("has {} periods, but the forecast before it has {}", periods,
                                                 forecast.periods));
  }
  forecast.periods = periods;
}

/// Whose curves a row holds, and in which of the forecast's maps. No names when it is nobody's.
struct Owners {
  decltype(Forecast::workloads) Forecast::* among = &Forecast::workloads;
  std::set<std::string> names;
};

/// Finds the owners of a forecast's rows, whichever of Unicode's forms a name is in.
class OwnerIndex {
 public:
  explicit OwnerIndex(const Snapshot& snapshot) : workloads_(snapshot) {
    for (const Pod& pod : snapshot.pods) pods_.emplace(composed(pod.name), pod.name);
    for (const Node& node : snapshot.nodes) nodes_.emplace(composed(node.name), node.name);
  }

  Owners find(std::string_view written) const {
    const std::string name = composed(written);
    std::set<std::string> workloads = workloads_.find(name);
    if (workloads.contains(name)) return {.names = std::move(workloads)};
    if (pods_.contains(name)) return {&Forecast::pods, {pods_.at(name)}};
    const std::string rest = name.substr(name.find(':') + 1);
    if (name.starts_with(forecast_pod_prefix) && pods_.contains(rest))
      return {&Forecast::pods, {pods_.at(rest)}};
    if (name.starts_with(forecast_node_prefix) && nodes_.contains(rest))
      return {&Forecast::nodes, {nodes_.at(rest)}};
    return {.names = std::move(workloads)};
  }

 private:
  WorkloadIndex workloads_;
  std::unordered_map<std::string, std::string> pods_;
  std::unordered_map<std::string, std::string> nodes_;
};

}  // namespace

void add_forecast(Snapshot& snapshot, CsvTable& table, std::vector<std::string>& warnings) {
  const int workload =
      !table.find("workload") && table.find("pod") ? table.require("pod") : table.require("workload");
  const int resource = table.require("resource");
  const std::vector<int> periods = period_columns(table, workload, resource, warnings);
  const OwnerIndex index(snapshot);
  std::set<std::string_view> supplied;
  for (const Node& node : snapshot.nodes) {
    for (const auto& [name, amount] : node.allocatable) supplied.insert(name);
  }

  Tally unknown;
  TotalRows totals(table);
  while (totals.next(warnings, [&] { return !index.find(table.text(workload)).names.empty(); })) {
    const ResourceColumn named = resource_of_row(table, resource, supplied);
    std::vector<Amount> curve;
    curve.reserve(periods.size());
    for (const int column : periods) curve.push_back(named.read(table, column, Round::up));

    const std::string name(table.name(workload));
    const auto [among, owners] = index.find(name);
    if (owners.empty()) unknown.add(name);
    for (const std::string& owner : owners) {
      set_periods(snapshot.forecast, static_cast<int>(periods.size()), table);
      auto& curves = (snapshot.forecast.*among)[owner];
      if (!curves.emplace(named.resource, curve).second) {
        table.fail(workload, fmt::format("has a forecast of {} already", named.resource));
      }
    }
  }
  unknown.warn(warnings, table.file() + ": ignored rows that name no workload or pod of the cluster");
}

void add_colocations(Snapshot& snapshot, CsvTable& table, std::vector<std::string>& warnings) {
  const int workload = table.require("workload");
  const int other = table.require("other");
  const int limit = table.require("max_per_node");
  Tally ignored;
  for (int column = 0; column < std::ssize(table.header()); ++column) {
    const std::string& title = table.header()[column];
    if (column != workload && column != other && column != limit && !title.empty()) ignored.add(title);
  }
  ignored.warn(warnings, table.file() + ": ignored unknown columns");

  const WorkloadIndex index(snapshot);
  auto& rules = snapshot.colocations;
  Tally unknown;
  TotalRows totals(table);
  while (totals.next(warnings, [&] { return !index.find(table.text(workload)).empty(); })) {
    const auto most = static_cast<int>(table.integer(limit, 0, std::numeric_limits<int>::max()));
    const auto hosts = index.find(table.name(workload));
    const auto guests = index.find(table.name(other));
    if (hosts.empty() || guests.empty()) unknown.add(table.text(hosts.empty() ? workload : other));
    if (most == 0 && composed(table.text(workload)) == composed(table.text(other))) {
      table.fail(limit, "would keep the workload off every node; for one replica a node, write 1");
    }
    for (const std::string& host : hosts) {
      for (const std::string& guest : guests) rules.push_back({host, guest, most});
    }
  }
  unknown.warn(warnings, table.file() + ": ignored rows that name no workload of the cluster");

  std::ranges::sort(rules);
  const auto looser = std::ranges::unique(rules, [](const Colocation& a, const Colocation& b) {
    return a.workload == b.workload && a.other == b.other;
  });
  rules.erase(looser.begin(), looser.end());
}

}  // namespace stowage
