#include "formats/yarn/capacity.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/config/queue_tree.hpp"
#include "formats/csv/decimal.hpp"
#include "formats/input/quantity.hpp"
#include "formats/yarn/resources.hpp"

namespace stowage {
namespace {

using Mode = YarnCapacity::Mode;

constexpr double max_weight = 10'000;

YarnCapacity parse_relative(std::string_view text, const Location& where) {
  auto measure = text.find(',') == std::string_view::npos ? parse_measure(text, '.') : std::nullopt;
  if (!measure || !(measure->unit.empty() || measure->unit == "%" || measure->unit == "w")) {
    throw InputError(where, text, "is not a capacity such as 12.5, 2w or [memory=10240,vcores=12]");
  }
  const bool weight = measure->unit == "w";
  if (!weight) measure->number.exponent -= 2;
  const double number = measure->number.value().value_or(-1);
  if (number < 0 || number > (weight ? max_weight : 1))
    throw InputError(where, text, weight ? "is not a weight from 0 to 10000" : "is not from 0 to 100");
  return {weight ? Mode::weight : Mode::percentage, number};
}

/// By our names for the resources.
std::map<std::string, std::string> entries_of(std::string_view vector, const Location& where) {
  if (!vector.ends_with(']')) throw InputError(where, vector, "has no closing bracket");
  std::map<std::string, std::string> entries;
  for (const std::string_view entry : comma_separated(vector.substr(1, vector.size() - 2))) {
    const std::size_t equals = entry.find('=');
    if (equals == 0 || equals == std::string_view::npos)
      throw InputError(where, entry, "is not a resource and an amount, such as vcores=12");
    if (!entries
             .emplace(resource_from_yarn(trimmed(entry.substr(0, equals))), trimmed(entry.substr(equals + 1)))
             .second)
      throw InputError(where, entry, "gives a resource a second time");
  }
  return entries;
}

bool is_relative(const std::pair<const std::string, std::string>& entry) {
  return entry.second.ends_with('%') || entry.second.ends_with('w');
}

Resources amounts_of(const std::map<std::string, std::string>& entries, const Location& where) {
  Resources resources;
  for (const auto& [resource, text] : entries) {
    const bool in_mib = resource == "memory" && !text.empty() && text.back() >= '0' && text.back() <= '9';
    resources[resource] = parse_amount(in_mib ? text + "Mi" : text, resource, Rounding::thousandths, where);
  }
  return resources;
}

}  // namespace

YarnCapacity parse_yarn_capacity(std::string_view text, const Location& where) {
  if (!text.starts_with('[')) return parse_relative(text, where);
  const auto entries = entries_of(text, where);
  if (std::ranges::none_of(entries, is_relative)) {
    Resources resources = amounts_of(entries, where);
    if (amount_of(resources, "memory") > 0) return {Mode::absolute, 0, std::move(resources)};
    if (std::ranges::all_of(resources, [](const auto& entry) { return entry.second == 0; }))
      return {Mode::absolute};
    throw InputError(where, text, "gives no memory, so YARN would ignore it");
  }
  const std::string& first = entries.begin()->second;
  if (std::ranges::any_of(entries, [&first](const auto& entry) { return entry.second != first; })) {
    throw InputError(
        where, text,
        "is a mixed capacity vector, which is not supported; give one percentage, one weight, or "
        "an amount of each resource");
  }
  return parse_relative(first, where);
}

}  // namespace stowage
