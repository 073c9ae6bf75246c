#include "apps/cli/arguments.hpp"

#include <charconv>
#include <string_view>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage {

std::optional<std::uint64_t> Arguments::whole(const std::string& name, std::uint64_t least,
                                              std::uint64_t most) const {
  if (!has(name)) return std::nullopt;
  const std::string& given = text(name);
  const auto number = parse_number<std::uint64_t>(given);
  if (!number || *number < least || *number > most) {
    throw InputError({.field = name}, given, fmt::format("is not a whole number from {} to {}", least, most));
  }
  return number;
}

std::optional<int> Arguments::count(const std::string& name, int least, int most) const {
  const auto number = whole(name, least, most);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::optional<double> Arguments::share(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const std::string& given = text(name);
  const char* const last = given.data() + given.size();
  double number = 0;
  const auto [end, error] = std::from_chars(given.data(), last, number);
  const std::string_view unit(end, last);
  if (error == std::errc() && number > 0 && unit == "%" && number <= 1000) return number / 100;
  if (error == std::errc() && number > 0 && unit.empty() && number <= 1) return number;
  throw InputError({.field = name}, given, "is not a share above 0, such as 80% or 0.8");
}

std::optional<std::chrono::duration<double>> Arguments::duration(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  constexpr double year = 365 * 86400.0;
  const std::map<std::string_view, double> units = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
  const std::string& given = text(name);
  const char* const last = given.data() + given.size();
  double number = 0;
  const auto [end, error] = std::from_chars(given.data(), last, number);
  const auto unit = units.find({end, last});
  if (error == std::errc() && unit != units.end() && number > 0 && number * unit->second <= year) {
    return std::chrono::duration<double>(number * unit->second);
  }
  throw InputError({.field = name}, given, "is not a time above 0 and within a year, such as 30, 1.5m or 2h");
}

}  // namespace stowage
