#include "formats/yarn/resources.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/input/quantity.hpp"
#include "formats/yarn/document.hpp"

namespace stowage {

std::string resource_from_yarn(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower == "vcores") return "cpu";
  return lower == "memory-mb" || lower == "memory" ? "memory" : std::string(name);
}

Amount yarn_amount(const JsonField& number, std::string_view unit, std::string_view resource) {
  std::string_view digits = trimmed(number.text());
  const bool negative = digits.starts_with('-');
  digits.remove_prefix(negative ? 1 : 0);
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
    number.fail("is not a whole number");
  const auto [quantity, problem] = Quantity::parse(fmt::format("{}{}", digits, unit));
  if (!problem.empty()) number.fail(fmt::format("in units of \"{:.20}\" {}", unit, problem));
  const auto amount = quantity.amount(resource, Rounding::thousandths);
  if (!amount) number.fail("is too large");
  return negative ? -*amount : *amount;
}

Resources yarn_resources(const JsonField& field) {
  Resources resources{{"cpu", yarn_amount(required_under(field, "vCores"), "", "cpu")},
                      {"memory", yarn_amount(required_under(field, "memory"), "Mi", "memory")}};
  for (const JsonField& list : each_under(field, "resourceInformations")) {
    for (const JsonField& entry : each_under(list, "resourceInformation")) {
      const std::string name = resource_from_yarn(trimmed(required_under(entry, "name").text()));
      const auto unit = optional_under(entry, "units");
      resources.try_emplace(
          name, yarn_amount(required_under(entry, "value"), unit ? trimmed(unit->text()) : "", name));
    }
  }
  std::erase_if(resources, [](const auto& entry) { return entry.second == 0; });
  return resources;
}

}  // namespace stowage
