#include "formats/usage/metric.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"

namespace stowage {
namespace {

constexpr std::string_view usage_prefix = "usage-";

/// A word that starts with one of these marks a name as that of a setting, a share, or what is left.
constexpr auto objections = std::to_array<std::string_view>(
    {"request",  "limit",   "allocatable", "capacity", "spec",  "quota",     "shares",  "throttl", "periods",
     "pressure", "percent", "pct",         "%",        "ratio", "util",      "mhz",     "ghz",     "free",
     "avail",    "idle",    "cache",       "swap",     "fail",  "provision", "buffers", "read",    "writ"});

/// Splits at punctuation, and before a capital that starts a word, as in "MemAvailable".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  const auto is = [&](auto test, std::size_t at) {
    return at < name.size() && test(static_cast<unsigned char>(name[at])) != 0;
  };
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool capital = at > 0 && is(::islower, at - 1) && is(::isupper, at) && is(::islower, at + 1);
    if (capital || !is(::isalnum, at)) words.emplace_back();
    if (is(::isalnum, at) || name[at] == '%') words.back() += lower_case(name.substr(at, 1));
  }
  std::erase(words, "");
  return words;
}

std::string stem_of(const std::string& file) {
  std::filesystem::path name = std::filesystem::path(file).filename();
  if (lower_case(name.extension().string()) == ".gz") name = name.stem();
  return name.stem().string();
}

}  // namespace

std::optional<Metric> Metric::in(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  std::set<std::string> resources;
  for (const std::string& word : words) {
    const std::string resource = ResourceColumn::named(word).resource;
    if (kind_of(resource) != ResourceKind::other) resources.insert(resource);
  }
  if (resources.size() != 1) return std::nullopt;

  Metric metric{{*resources.begin()}};
  for (const std::string& word : words) {
    const auto starts_it = [&](std::string_view start) { return word.starts_with(start); };
    if (std::ranges::any_of(objections, starts_it)) metric.objection = word;
    // A single letter is a unit only at the end, and then only in "cpu_m": "memory-b" may follow "memory-a".
    if (word.size() == 1 && (word != "m" || &word != &words.back())) continue;
    for (const std::string& title : {word, metric.column.resource + '_' + word}) {
      const ResourceColumn with_unit = ResourceColumn::named(title);
      if (with_unit.resource == metric.column.resource && with_unit.unit) metric.column = with_unit;
    }
  }
  const auto has = [&](auto... word) { return ((std::ranges::count(words, word) > 0) || ...); };
  if (has("mem") && has("total")) metric.objection = "total";
  const auto is_rate = [](const std::string& word) {
    return word.starts_with("rate") || word.starts_with("irate");
  };
  metric.counter = metric.column.resource == "cpu" && has("seconds") && std::ranges::none_of(words, is_rate);
  return metric;
}

Metric Metric::named(std::string_view name) {
  const bool qualified = name.find('/') != std::string_view::npos;
  return (qualified ? std::nullopt : in(name)).value_or(Metric{ResourceColumn::named(name)});
}

double Metric::scale() const {
  const auto [factor, shift] = column.unit.value_or(Unit{});
  return static_cast<double>(factor) * std::pow(10.0, shift + (counted_in_bytes(column.resource) ? 0 : 3));
}

MetricHints::MetricHints(std::string file, std::string_view given) : file_(std::move(file)) {
  if (given.empty()) return;
  given_ = Metric::named(given);
  if (given_->objection.empty()) return;
  throw InputError({.field = "--usage"}, given, "is not an amount used; convert the file to cores or bytes");
}

Metric MetricHints::fallback(std::vector<std::string>& warnings) const {
  if (given_) return *given_;
  const std::string stem = stem_of(file_);
  const bool by_convention = named_as_usage(file_);
  std::optional<Metric> metric = Metric::in(stem);
  if (!metric && by_convention) {
    metric = Metric::named(std::string_view(stem).substr(usage_prefix.size()));
  }
  if (!metric) ask("does not say which resource it measures");
  if (!metric->objection.empty()) {
    ask(fmt::format("has \"{}\" in its name, so it may not hold amounts used", metric->objection));
  }
  if (!by_convention && !std::exchange(warned_, true)) {
    const bool bare_cpu = !metric->column.unit && metric->column.resource == "cpu" && !metric->counter;
    warnings.push_back(printable(fmt::format(
        "{}: read as {} usage{}, going by the file's name; --usage RESOURCE=FILE says so for certain", file_,
        metric->column.resource, bare_cpu ? " in cores" : "")));
  }
  return *metric;
}

void MetricHints::ask(std::string_view problem) const {
  throw InputError({file_},
                   fmt::format("{}; give the resource and its unit, as in --usage cpu=FILE for cores, "
                               "cpu_milli=FILE, cpu_seconds=FILE for a counter, or memory_bytes=FILE",
                               problem));
}

bool named_as_usage(const std::string& file) {
  const std::string name = lower_case(stem_of(file));
  return name.starts_with(usage_prefix) || name.starts_with("usage_");
}

}  // namespace stowage
