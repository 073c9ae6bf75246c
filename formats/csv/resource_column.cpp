#include "formats/csv/resource_column.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace stowage {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

constexpr auto aliases = std::to_array<Alias>({
    {"cpu", "cpu"},
    {"cpus", "cpu"},
    {"vcpu", "cpu"},
    {"vcpus", "cpu"},
    {"cores", "cpu"},
    {"vcores", "cpu"},
    {"memory", "memory"},
    {"mem", "memory"},
    {"ram", "memory"},
    {"storage", "storage"},
    {"disk", "storage"},
    {"ephemeralstorage", "ephemeral-storage"},
    {"gpu", "gpu"},
    {"gpus", "gpu"},
});

/// Words that a title may add to a resource's name without changing its meaning.
constexpr auto fillers = std::to_array<std::string_view>(
    {"requested", "requests", "request", "allocatable", "capacity", "total", "count", "size", "num"});

/// `name` is in lower case.
std::optional<Unit> size_unit(std::string_view name) {
  if (name == "b" || name == "byte" || name == "bytes") return Unit{};
  const std::size_t step = name.empty() ? std::string_view::npos : std::string_view("kmgtp").find(name[0]);
  if (step == std::string_view::npos) return std::nullopt;
  const int power = static_cast<int>(step) + 1;
  name.remove_prefix(1);
  if (name == "i" || name == "ib") return Unit{.factor = std::uint64_t{1} << (10 * power)};
  if (name.empty() || name == "b") return Unit{.shift = 3 * power};
  return std::nullopt;
}

/// `name` is in lower case.
std::optional<Unit> count_unit(std::string_view name, bool cpu) {
  if (name == "milli" || name == "millis") return Unit{.shift = -3};
  if (!cpu) return std::nullopt;
  if (name == "m" || name == "millicores" || name == "millicore") return Unit{.shift = -3};
  if (name == "u") return Unit{.shift = -6};
  if (name == "n" || name == "nanocores") return Unit{.shift = -9};
  if (name == "core" || name == "cores" || name == "vcpu" || name == "vcpus") return Unit{};
  return std::nullopt;
}

std::optional<Unit> unit_for(std::string_view resource, std::string_view name) {
  if (counted_in_bytes(resource)) return size_unit(name);
  const ResourceKind kind = kind_of(resource);
  if (const auto unit = count_unit(name, kind == ResourceKind::cpu)) return unit;
  return kind == ResourceKind::other ? size_unit(name) : std::nullopt;
}

/// Letter case matters only to m, which is a thousandth, and M, which is a million.
std::optional<Unit> unit_in_cell(std::string_view resource, std::string_view written) {
  if (written == "m") return counted_in_bytes(resource) ? std::nullopt : std::optional(Unit{.shift = -3});
  if (written == "M" && kind_of(resource) == ResourceKind::cpu) return std::nullopt;
  return unit_for(resource, lower_case(written));
}

std::optional<ResourceColumn> known_resource(std::string_view title) {
  std::string name = folded(title);
  for (const std::string_view filler : fillers) {
    if (const auto at = name.find(filler); at != std::string::npos) name.erase(at, filler.size());
  }
  if (name == "millicores") return ResourceColumn{"cpu", Unit{.shift = -3}};
  for (const auto& [alias, resource] : aliases) {
    if (!name.starts_with(alias)) continue;
    std::string_view rest = std::string_view(name).substr(alias.size());
    if (rest.starts_with("in")) rest.remove_prefix(2);
    const auto unit = unit_for(resource, rest);
    if (unit || rest.empty()) return ResourceColumn{std::string(resource), unit};
  }
  return std::nullopt;
}

}  // namespace

ResourceColumn ResourceColumn::named(std::string_view title) {
  if (auto known = known_resource(title)) return *known;

  // Kubernetes' own names, such as "hugepages-2Mi", keep their letter case.
  const bool qualified = title.starts_with("hugepages-") || title.find('/') < title.find_first_of(" (");
  std::string name = title.starts_with("hugepages-") ? std::string(title) : lower_case(composed(title));
  if (name.ends_with(')') || name.ends_with(']')) name.pop_back();
  std::optional<Unit> unit;
  constexpr std::string_view breaks = "_ ([";
  const std::size_t last_break = name.find_last_of(breaks);
  const std::size_t name_end = name.find_last_not_of(breaks, last_break);
  // A single letter is more often part of the name, as in "licence_b".
  if (last_break != std::string::npos && name_end != std::string::npos && name.size() - last_break > 2) {
    unit = unit_for(name.substr(0, name_end + 1), lower_case(name.substr(last_break + 1)));
    if (unit) name.resize(name_end + 1);
  }
  if (!qualified) std::ranges::replace(name, ' ', '_');
  return {name, unit};
}

bool ResourceColumn::evident() const {
  return unit || kind_of(resource) != ResourceKind::other || counted_in_bytes(resource);
}

bool ResourceColumn::could_read(std::string_view cell) const {
  auto measure = parse_measure(cell, '.');
  if (!measure) measure = parse_measure(cell, ',');
  return measure && (measure->unit.empty() || unit_in_cell(resource, measure->unit));
}

Amount ResourceColumn::read(const CsvTable& table, int column, Round bytes) const {
  const Reading reading = read(table.measure(column), bytes);
  if (!reading.problem.empty()) table.fail(column, reading.problem);
  return reading.amount;
}

ResourceColumn::Reading ResourceColumn::read(const Measure& measure, Round bytes) const {
  const bool in_bytes = counted_in_bytes(resource);
  if (measure.number.negative) return {.problem = "is negative"};
  std::optional<Unit> scale = unit;
  if (!measure.unit.empty()) {
    scale = unit_in_cell(resource, measure.unit);
    if (!scale) {
      return {.problem = fmt::format("has no unit that {} can have; write it like {}", resource,
                                     in_bytes ? "512Mi, 16Gi or 16GB" : "2, 0.5 or 500m")};
    }
  } else if (!scale && in_bytes && measure.number.digits != 0) {
    return {.problem = fmt::format(
                "has no unit; write it like 16Gi, or use the name {0}_gib, {0}_mib or {0}_bytes", resource)};
  }
  const auto [factor, shift] = scale.value_or(Unit{});
  const auto amount = in_bytes ? measure.number.scaled(factor, shift, bytes)
                               : measure.number.scaled(factor, shift + 3, Round::up);
  return amount ? Reading{*amount} : Reading{.problem = "is too large"};
}

}  // namespace stowage
