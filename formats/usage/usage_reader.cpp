#include "formats/usage/usage_reader.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/input/find_files.hpp"
#include "formats/input/kubectl_text.hpp"
#include "formats/input/stray_files.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/usage/kubectl_top.hpp"
#include "formats/usage/replies.hpp"
#include "formats/usage/usage_table.hpp"
#include "formats/usage/windowed_reader.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

bool is_yaml(Source& source) {
  const std::string_view head = source.peek(16);
  return head.starts_with("apiVersion:") || head.starts_with("kind:") || head.starts_with("---");
}

std::string table_text(Source& source) {
  std::string text;
  for (auto piece = source.next(); !piece.empty(); piece = source.next()) {
    check_table_size(text.size() + piece.size(), source.name());
    text += piece;
  }
  return text;
}

/// Whether it is worth reading the file twice so as not to hold it. A pipe cannot be.
bool is_long_file(const fs::path& path, Source& source) {
  constexpr std::size_t most_held = std::size_t{4} << 20;
  std::error_code unknown;
  return path != "-" && fs::is_regular_file(path, unknown) && source.peek(most_held).size() == most_held;
}

bool is_damaged_usage(const fs::path& path) {
  const Remains remains(path);
  const std::string name = path.filename().string();
  return remains.locked() || Metric::in(name) ||
         remains.mention({"metric:", "resulttype:", "errortype:", "usage:", "cpu(cores)"}) ||
         (find_files({&path, 1}).at(0).is_table() &&
          remains.mention({"time", "date", "epoch", "cpu", "mem"}));
}

class UsageReader {
 public:
  UsageReader(const Snapshot& snapshot, std::vector<std::string>& warnings,
              const std::optional<UsageWindow>& window)
      : snapshot_(snapshot), warnings_(warnings), collector_(window), streams_(window.has_value()) {}

  void add(const UsageFile& file, bool may_be_stray) {
    const std::size_t before = samples();
    try {
      read(file);
    } catch (const InputError& error) {
      if (!may_be_stray || samples() > before || is_damaged_usage(file.path)) throw;
      warnings_.push_back(stray_warning(error, "usage"));
    }
  }

  Usage finish(std::vector<ContainerSeries>* containers = nullptr) && {
    for (const TopSample& each : from_top_) {
      if (each.time) collect(each, *each.time);
    }
    const Timestamp now = collector_.samples() > 0 ? collector_.latest() : snapshot_.time;
    for (const TopSample& each : from_top_) {
      if (!each.time) collect(each, now);
    }
    return std::move(collector_).finish(warnings_, containers);
  }

 private:
  std::size_t samples() const { return collector_.samples() + from_top_.size(); }

  void collect(const TopSample& sample, Timestamp time) {
    collector_.add(sample.part, sample.resource, sample.file, {{time, sample.amount}}, false);
  }

  void read(const UsageFile& file) {
    Source source(file.path);
    const MetricHints hints(source.name(), file.resource);
    const std::size_t before = samples();
    const std::string head(source.peek(kubectl_text_bytes));
    if (looks_like_top(head)) {
      std::ranges::move(read_top(table_text(source), source.name(), snapshot_, warnings_),
                        std::back_inserter(from_top_));
    } else if (const bool json = looks_like_json(source);
               json && streams_ && is_long_file(file.path, source)) {
      read_long_replies(file.path, hints, collector_, warnings_);
    } else if (json || is_yaml(source)) {
      read_replies(source, json, hints, collector_, warnings_);
    } else {
      refuse_kubectl_text(head, source.name(), "for usage, give the output of kubectl top pods -A");
      if (lower_case(file.path.extension().string()) == ".json")
        throw InputError({source.name()}, source.peek(40), "is not how a JSON reply starts");
      if (streams_ && is_long_file(file.path, source)) {
        read_usage_table(LongTable(file.path), hints, collector_, warnings_);
      } else {
        read_usage_table(table_text(source), hints, collector_, warnings_);
      }
    }
    if (samples() == before) warnings_.push_back(printable(source.name() + ": holds no sample"));
  }

  const Snapshot& snapshot_;
  std::vector<std::string>& warnings_;
  Collector collector_;
  bool streams_;
  std::vector<TopSample> from_top_;
};

/// A folder's text files are notes, but for those that kubectl top wrote.
bool holds_top(const FoundFile& file) {
  try {
    return file.extension == ".txt" && looks_like_top(Source(file.path).peek(kubectl_text_bytes));
  } catch (const InputError&) {
    return false;
  }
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
      if (!file.in_folder || is_data || holds_top(file)) files.push_back({file.path, each.resource});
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
  const Snapshot none;
  UsageReader reader(none, warnings, std::nullopt);
  for (const UsageFile& file : files) reader.add(file, false);
  return std::move(reader).finish();
}

Usage read_usage_for(const Snapshot& snapshot, std::span<const fs::path> paths,
                     std::span<const UsageFile> given, std::vector<std::string>& warnings) {
  return read_usage_within(std::nullopt, snapshot, paths, given, warnings);
}

Usage read_usage_within(const std::optional<UsageWindow>& window, const Snapshot& snapshot,
                        std::span<const fs::path> paths, std::span<const UsageFile> given,
                        std::vector<std::string>& warnings, std::vector<ContainerSeries>* containers) {
  UsageReader reader(snapshot, warnings, window);
  for (const UsageFile& file : find_usage_files(paths, given))
    reader.add(file, std::ranges::count(given, file.path, &UsageFile::path) == 0);
  return std::move(reader).finish(containers);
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
