#include "formats/csv/cluster_reader.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/csv/inventory.hpp"
#include "formats/csv/resource_column.hpp"
#include "formats/csv/statistics_columns.hpp"
#include "formats/csv/workload_tables.hpp"
#include "formats/input/stray_files.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

enum class Kind { nodes, pods, forecast, colocation };

using Tables = std::map<Kind, std::vector<std::unique_ptr<CsvTable>>>;

constexpr auto header_keys = std::to_array<std::string_view>(
    {"node", "node_name", "host", "hostname", "pod", "pod_name", "vm", "name", "workload", "time"});

std::optional<Kind> kind_by_name(std::string_view stem) {
  if (stem.ends_with('s')) stem.remove_suffix(1);
  if (stem == "node") return Kind::nodes;
  if (stem == "pod") return Kind::pods;
  if (stem == "forecast") return Kind::forecast;
  if (stem == "colocation") return Kind::colocation;
  return std::nullopt;
}

std::optional<Kind> kind_by_header(const CsvTable& table) {
  std::set<std::string> names;
  for (const std::string& title : table.header()) names.insert(folded(title));
  const auto has = [&](auto... name) { return (names.contains(name) || ...); };
  if (has("time", "timestamp")) return std::nullopt;
  if (has("workload") && has("maxpernode", "other")) return Kind::colocation;
  if (has("workload", "pod") && has("resource")) return Kind::forecast;
  if (has("pod", "podname", "vm", "vmid")) return Kind::pods;
  // Prices and health signals are listed by node too, but with no resource.
  const bool has_resource = std::ranges::any_of(table.header(), [](const std::string& title) {
    return maximum_column(title) || kind_of(ResourceColumn::named(title).resource) != ResourceKind::other;
  });
  if (has("node", "nodename", "host", "hostname") && has_resource && !has("workload")) return Kind::nodes;
  return std::nullopt;
}

bool is_damaged_table(const fs::path& file) {
  constexpr auto words = std::to_array<std::string_view>(
      {"nodes", "hosts", "pods", "vms", "vhost", "vinfo", "forecast", "colocation", "colocations"});
  const Remains remains(file);
  return remains.locked() || name_has_word(file, words) ||
         (remains.mention({"node", "host", "pod", "vm", "workload"}) &&
          remains.mention({"cpu", "cores", "mem", "other"}));
}

/// `whole` says that the tables are all of the cluster, and not additions to objects from elsewhere.
Tables open_tables(std::span<const fs::path> files, const std::set<fs::path>& unnamed, bool whole,
                   std::vector<std::string>& warnings) {
  Tables tables;
  for (const fs::path& file : files) {
    const std::string name = lower_case(file.filename().string());
    const std::string stem = name.substr(0, name.find('.'));
    if (stem.starts_with("usage-") || stem.starts_with("usage_")) continue;
    auto kind = kind_by_name(stem);
    const bool may_be_stray = !kind && unnamed.contains(file);
    std::unique_ptr<CsvTable> table;
    try {
      table = std::make_unique<CsvTable>(file, header_keys);
    } catch (const InputError& error) {
      if (!may_be_stray || is_damaged_table(file)) throw;
      warnings.push_back(stray_warning(error, "being a cluster's table"));
      continue;
    }
    if (!kind) kind = kind_by_header(*table);
    if (!whole && may_be_stray && (kind == Kind::nodes || kind == Kind::pods)) {
      warnings.push_back(printable(table->file() + ": ignored, as the nodes and pods come from other files"));
    } else if (kind) {
      tables[*kind].push_back(std::move(table));
    } else {
      warnings.push_back(printable(fmt::format(
          "{}: ignored, as neither its name nor its header is that of nodes, pods, forecast or colocation",
          table->file())));
    }
  }
  return tables;
}

void add_workload_tables(Snapshot& snapshot, Tables& tables, std::vector<std::string>& warnings) {
  for (const auto& table : tables[Kind::forecast]) add_forecast(snapshot, *table, warnings);
  for (const auto& table : tables[Kind::colocation]) add_colocations(snapshot, *table, warnings);
}

/// Any unknown column of numbers is taken for a resource, so say which ones turn out to limit nothing.
void warn_of_idle_resources(std::set<std::string> idle, const Snapshot& snapshot,
                            std::vector<std::string>& warnings) {
  std::erase_if(idle, [&](const std::string& resource) {
    const auto has_curve = [&](const Pod& pod) { return snapshot.forecast.curve(pod, resource) != nullptr; };
    return kind_of(resource) != ResourceKind::other || std::ranges::any_of(snapshot.pods, has_curve);
  });
  for (const std::string_view resource : idle) {
    warnings.push_back(printable(
        fmt::format("the nodes' column \"{}\" is read as a resource, but no pod uses it", resource)));
  }
}

}  // namespace

Snapshot read_csv_cluster(std::span<const fs::path> files, std::vector<std::string>& warnings,
                          const std::set<fs::path>& unnamed) {
  Tables tables = open_tables(files, unnamed, true, warnings);
  if (tables[Kind::nodes].empty()) {
    std::vector<std::string> names;
    for (const fs::path& file : files) names.push_back(file.string());
    throw InputError({fmt::format("{:.400}", fmt::format("{}", fmt::join(names, ", ")))},
                     "no table of nodes; add a nodes.csv with columns such as node, cpu and memory_gib");
  }
  if (tables[Kind::pods].empty()) warnings.emplace_back("no table of pods; add a pods.csv beside the nodes");

  CsvInventory inventory(warnings);
  for (const auto& table : tables[Kind::nodes]) inventory.add_nodes(*table);
  for (const auto& table : tables[Kind::pods]) inventory.add_pods(*table);
  std::set<std::string> unrequested = inventory.unrequested();
  Snapshot snapshot = std::move(inventory).finish();
  add_workload_tables(snapshot, tables, warnings);
  warn_of_idle_resources(std::move(unrequested), snapshot, warnings);
  return snapshot;
}

void add_csv_tables(Snapshot& snapshot, std::span<const fs::path> files, std::vector<std::string>& warnings,
                    const std::set<fs::path>& unnamed) {
  Tables tables = open_tables(files, unnamed, false, warnings);
  for (const Kind kind : {Kind::nodes, Kind::pods}) {
    if (tables[kind].empty()) continue;
    throw InputError(
        {tables[kind].front()->file()},
        "tables of nodes or pods cannot be merged with Kubernetes objects; give one or the other");
  }
  add_workload_tables(snapshot, tables, warnings);
}

}  // namespace stowage
