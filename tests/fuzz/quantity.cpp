#include "formats/input/quantity.hpp"

#include "formats/csv/decimal.hpp"
#include "formats/input/timestamp.hpp"
#include "formats/kubernetes/times.hpp"
#include "formats/usage/written_time.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// Quantities, decimals, times and durations.
void try_input(std::string_view input) {
  const auto in_range = [](Amount amount) { return amount >= 0 && amount <= max_amount; };
  for (const char* resource : {"cpu", "memory", "nvidia.com/gpu"}) {
    for (const Rounding rounding : {Rounding::kubernetes, Rounding::thousandths}) {
      accepts(
          [&] { require(in_range(parse_amount(input, resource, rounding, {})), "an amount is in range"); });
    }
  }
  for (const char mark : {'.', ','}) {
    const auto measure = parse_measure(input, mark);
    if (!measure) continue;
    const auto down = measure->number.scaled(1024, 3, Round::down);
    const auto up = measure->number.scaled(1024, 3, Round::up);
    if (!up) continue;
    require(down && in_range(*down) && (*up == *down || *up == *down + 1), "roundings differ by at most 1");
    require(measure->number.value().has_value(), "an amount fits a double");
  }
  parse_timestamp(input);
  WrittenTime::parse(input);
  require(parse_duration(input).value_or(0) >= 0, "a duration is not negative");
}

}  // namespace stowage::fuzz
