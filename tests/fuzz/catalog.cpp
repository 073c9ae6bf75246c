#include <algorithm>

#include "base/phrases.hpp"
#include "formats/prices/prices.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

void try_input(std::string_view input) {
  Snapshot snapshot{
      .nodes = {{.name = "a",
                 .zone = "us-east-1a",
                 .instance_type = "m5.large",
                 .labels = {{"kubernetes.io/arch", "amd64"}, {"topology.k8s.aws/zone-id", "use1-az1"}},
                 .allocatable = {{"cpu", 1930}, {"memory", 7 * gibibyte}}},
                {.name = "b", .instance_type = "n1-standard-2", .allocatable = {{"gpu", 1000}}}}};
  std::vector<std::string> warnings;
  accepts([&] { add_catalog(snapshot, {}, as_file("file", input), warnings); });
  require(std::ranges::is_sorted(snapshot.catalog, {}, &InstanceType::name), "the types are sorted");
  for (const InstanceType& type : snapshot.catalog) {
    require(type.price > 0 || type.spot_price > 0, "a type has a price");
    for (const auto& [resource, amount] : type.allocatable)
      require(amount >= 0 && amount <= max_amount, "an amount is in range");
  }
  for (const std::string& warning : warnings)
    require(printable(warning) == warning, "a warning is printable");
}

}  // namespace stowage::fuzz
