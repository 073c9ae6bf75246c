#include "formats/usage/usage_reader.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "cluster/phrases.hpp"
#include "cluster/text.hpp"
#include "formats/input/find_files.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/usage/replies.hpp"
#include "formats/usage/usage_table.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

bool is_yaml(Source& source) {
  const std::string_view head = source.peek(16);
  return head.starts_with("apiVersion:") || head.starts_with("kind:") || head.starts_with("---");
}

void read_file(const UsageFile& file, Collector& collector, std::vector<std::string>& warnings) {
  Source source(file.path);
  const MetricHints hints(source.name(), file.resource);
  const std::size_t before = collector.samples();
  if (const bool json = looks_like_json(source); json || is_yaml(source)) {
    read_replies(source, json, hints, collector, warnings);
  } else if (lower_case(file.path.extension().string()) == ".json") {
    throw InputError({source.name()}, source.peek(40), "is not how a JSON reply starts");
  } else {
    read_usage_table(source, hints, collector, warnings);
  }
  if (collector.samples() == before) warnings.push_back(printable(source.name() + ": holds no sample"));
}

}  // namespace

UsageFile UsageFile::named(std::string_view text) {
  const std::size_t equals = text.find('=');
  std::error_code missing;
  if (equals == std::string_view::npos || fs::exists(text, missing)) return {text};
  if (equals == 0 || equals + 1 == text.size()) {
    throw InputError({.field = "--usage"}, text, "is neither FILE nor RESOURCE=FILE");
  }
  return {text.substr(equals + 1), std::string(text.substr(0, equals))};
}

std::vector<UsageFile> find_usage_files(std::span<const fs::path> snapshot,
                                        std::span<const UsageFile> given) {
  std::vector<UsageFile> files;
  for (const UsageFile& each : given) {
    const std::size_t before = files.size();
    for (const FoundFile& file : find_files({&each.path, 1})) {
      const bool is_data = file.is_table() || file.extension.ends_with("json") ||
                           file.extension == ".jsonl" || file.extension == ".yaml" ||
                           file.extension == ".yml";
      if (!file.in_folder || is_data) files.push_back({file.path, each.resource});
    }
    if (files.size() == before) throw InputError({each.path.string()}, "holds no .csv, .json or .yaml file");
  }
  const auto named = static_cast<std::ptrdiff_t>(files.size());
  for (const FoundFile& file : find_files(snapshot)) {
    if (!file.is_table() || !named_as_usage(file.path.string())) continue;
    const auto same = [&](const UsageFile& other) {
      std::error_code missing;
      return fs::equivalent(file.path, other.path, missing);
    };
    if (std::none_of(files.begin(), files.begin() + named, same)) files.push_back({file.path});
  }
  return files;
}

Usage read_usage(std::span<const UsageFile> files, std::vector<std::string>& warnings) {
  Collector collector;
  for (const UsageFile& file : files) read_file(file, collector, warnings);
  return std::move(collector).finish(warnings);
}

void add_other_resources(Usage& usage, Usage fallback) {
  std::set<std::string> measured;
  for (const Series& series : usage) measured.insert(series.resource);
  for (Series& series : fallback) {
    if (!measured.contains(series.resource)) usage.push_back(std::move(series));
  }
  std::ranges::sort(usage, {},
                    [](const Series& series) { return std::tie(series.subject, series.resource); });
}

}  // namespace stowage
