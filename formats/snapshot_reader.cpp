#include "formats/snapshot_reader.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "formats/csv/cluster_reader.hpp"
#include "formats/input/find_files.hpp"
#include "formats/input/stray_files.hpp"
#include "formats/kubernetes/assemble.hpp"
#include "formats/kubernetes/damaged_dump.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/kubernetes/examples.hpp"
#include "formats/sizing_reader.hpp"
#include "formats/yarn/yarn_inputs.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

constexpr auto dump_extensions =
    std::to_array<std::string_view>({".json", ".yaml", ".yml", ".jsonl", ".ndjson", ".xml"});

bool is_log_or_note(const FoundFile& file) {
  return file.extension == ".log" || file.extension == ".md" || file.path.filename() == "logs.txt";
}

/// Folders hold settings, plans and more beside a dump, so a file in one may turn out to be something else.
bool read_if_dump(const FoundFile& file, Inventory& inventory, YarnInputs& yarn) {
  Source source(file.path);
  const auto document = read_yarn_document(source);
  if (document && yarn.add(*document)) return true;
  if (document || (file.extension == ".xml" && !source.peek(1).empty())) {
    if (file.in_folder) return false;
    throw InputError({source.name()}, "holds none of YARN's nodes, node labels or CapacityScheduler queues");
  }
  // Go writes an empty list so.
  if (file.in_folder && (source.peek(6) == "null" || source.peek(6) == "null\n")) return false;
  const bool misnamed = file.extension == ".json" && !looks_like_json(source);
  const std::string head(source.peek(200));
  if (read_dump(source, inventory)) return true;
  if (file.in_folder && !misnamed) return false;
  throw InputError({source.name()}, head, "holds no Kubernetes object; dump them with kubectl get -o json");
}

/// Returns false for a file that is skipped, unless it has a warning of its own.
bool read_unless_stray(const FoundFile& file, Inventory& inventory, YarnInputs& yarn,
                       std::vector<std::string>& strays) {
  try {
    return read_if_dump(file, inventory, yarn);
  } catch (const DamagedDump&) {
    throw;
  } catch (const InputError& error) {
    if (!file.in_folder || is_damaged_dump(file.path)) throw;
    strays.push_back(stray_warning(error, "nodes, pods or their budgets and volumes"));
    return true;
  }
}

void warn_of_strays(std::vector<std::string> strays, std::vector<std::string>& warnings) {
  constexpr std::size_t strays_shown = 10;
  if (strays.size() > strays_shown) {
    const std::string more =
        fmt::format("Skipped {} like those.",
                    counted(static_cast<std::int64_t>(strays.size() - strays_shown), "more file"));
    strays.resize(strays_shown);
    strays.push_back(more);
  }
  warnings.insert(warnings.end(), strays.begin(), strays.end());
}

Usage take_usage_and_sizes(Inventory& inventory, SizingFacts* sizing, std::vector<std::string>& warnings) {
  Collector usage = std::exchange(inventory.usage, {});
  if (sizing == nullptr || !inventory.sizing) return std::move(usage).finish(warnings);
  *sizing = std::move(*inventory.sizing).finish(inventory.surroundings);
  return std::move(usage).finish(warnings, &sizing->usage);
}

InputError nothing_to_plan(std::span<const fs::path> paths, const std::string& skipped_note,
                           const std::vector<std::string>& strays) {
  std::string problem = "holds no nodes or pods.";
  if (!skipped_note.empty()) problem += ' ' + skipped_note;
  if (!strays.empty()) problem += ' ' + strays.front() + '.';
  return {{examples({paths.begin(), paths.end()})},
          fmt::format("{} To take a snapshot: {}", problem, dump_command)};
}

}  // namespace

LoadedSnapshot read_snapshot(std::span<const fs::path> paths) {
  return read_snapshot_and_sizes(paths, nullptr);
}

LoadedSnapshot read_snapshot_and_sizes(std::span<const fs::path> paths, SizingFacts* sizing) {
  Inventory inventory;
  if (sizing != nullptr) inventory.sizing.emplace();
  YarnInputs yarn;
  std::vector<fs::path> tables;
  std::set<fs::path> unnamed_tables;
  std::vector<std::string> skipped;
  std::vector<std::string> strays;
  for (const FoundFile& file : find_files(paths)) {
    if (file.extension == ".csv" || file.extension == ".tsv") {
      tables.push_back(file.path);
      if (file.in_folder) unnamed_tables.insert(file.path);
    } else if (!file.in_folder || std::ranges::count(dump_extensions, file.extension) > 0) {
      if (!read_unless_stray(file, inventory, yarn, strays)) skipped.push_back(file.path.string());
    } else if (!is_log_or_note(file)) {
      skipped.push_back(file.path.string());
    }
  }

  LoadedSnapshot loaded;
  loaded.usage = take_usage_and_sizes(inventory, sizing, loaded.warnings);
  const std::string skipped_note = fmt::format(
      "Skipped {}: not Kubernetes objects in a .json or .yaml file, nor a .csv table, nor YARN's. To read "
      "one, name it itself.",
      examples(skipped));
  if (const std::string* nodes_file = yarn.nodes_file()) {
    if (inventory.objects > 0) {
      throw InputError({*nodes_file},
                       "a YARN cluster cannot be merged with Kubernetes objects; give one or the other");
    }
    loaded.snapshot = yarn.take_snapshot();
    add_csv_tables(loaded.snapshot, tables, loaded.warnings, unnamed_tables);
  } else if (!inventory.nodes.empty() || !inventory.pods.empty()) {
    loaded.snapshot = assemble_snapshot(std::move(inventory), loaded.warnings);
    add_csv_tables(loaded.snapshot, tables, loaded.warnings, unnamed_tables);
  } else if (tables.empty() && !yarn.empty()) {
    throw InputError({examples({paths.begin(), paths.end()})},
                     "holds no nodes. For YARN's, add the reply of /ws/v1/cluster/nodes");
  } else if (tables.empty()) {
    throw nothing_to_plan(paths, skipped.empty() ? "" : skipped_note, strays);
  } else if (inventory.objects > 0) {
    throw InputError({tables.front().string()},
                     "a CSV cluster cannot be merged with Kubernetes objects; give one or the other");
  } else {
    loaded.snapshot = read_csv_cluster(tables, loaded.warnings, unnamed_tables);
  }
  yarn.complete(loaded);
  if (!skipped.empty()) loaded.warnings.push_back(skipped_note);
  warn_of_strays(std::move(strays), loaded.warnings);
  for (std::string& warning : loaded.warnings) warning = printable(warning);
  return loaded;
}

}  // namespace stowage
