#include "formats/usage/forecast_writer.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "formats/csv/field.hpp"
#include "formats/csv/workload_tables.hpp"

namespace stowage {
namespace {

/// Always in whole numbers, which no spreadsheet's decimal mark can change.
void add_row(std::string& text, const std::string& owner, const std::string& resource,
             const std::vector<Amount>& curve) {
  const bool bytes = counted_in_bytes(resource);
  const Amount large = bytes ? 1 << 20 : 1000;
  const bool whole =
      resource != "cpu" && std::ranges::all_of(curve, [&](Amount each) { return each % large == 0; });
  const char* unit = whole ? "" : "_milli";
  if (bytes) unit = whole ? "_mib" : "_bytes";
  text.append(csv_field(owner)).append(",").append(csv_field(resource + unit));
  for (const Amount amount : curve)
    fmt::format_to(std::back_inserter(text), ",{}", whole ? amount / large : amount);
  text += '\n';
}

}  // namespace

std::string forecast_csv(const Forecast& forecast) {
  std::string text = "workload,resource";
  for (int period = 1; period <= forecast.periods; ++period) text += fmt::format(",{}", period);
  text += '\n';
  const auto add_rows = [&](const auto& owners, std::string_view prefix) {
    for (const auto& [owner, curves] : owners) {
      for (const auto& [resource, curve] : curves)
        add_row(text, std::string(prefix) + owner, resource, curve);
    }
  };
  add_rows(forecast.workloads, "");
  add_rows(forecast.pods, forecast_pod_prefix);
  add_rows(forecast.nodes, forecast_node_prefix);
  return text;
}

}  // namespace stowage
