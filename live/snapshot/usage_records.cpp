#include "live/snapshot/usage_records.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/usage/recorded_usage.hpp"

namespace stowage {

std::size_t count_pods(const MeasuredPods& measured) {
  std::set<std::string_view> names;
  for (const auto& [resource, pods] : measured) names.insert(pods.begin(), pods.end());
  return names.size();
}

void UsageRecords::add(std::string_view subject, const std::string& name,
                       std::span<const UsageSample> samples, std::string_view container) {
  const auto out = std::back_inserter(series_);
  fmt::format_to(
      out, R"({}{{"{}":{},{}"values":[)", series_.empty() ? "" : ",", subject, nlohmann::json(name).dump(),
      container.empty() ? "" : fmt::format(R"("container":{},)", nlohmann::json(container).dump()));
  const std::string_view unit = resource_ == "cpu" ? "m" : "";
  for (const UsageSample& sample : samples) {
    // The margin keeps a product such as 2.007 * 1000 from being rounded up for its last bit.
    const auto amount = static_cast<std::int64_t>(std::ceil(sample.amount - 1e-6));
    fmt::format_to(out, R"({}[{},"{}{}"])", &sample == samples.data() ? "" : ",", sample.time, amount, unit);
  }
  series_ += "]}";
  if (series_.size() > std::size_t{1} << 20) flush();
}

void UsageRecords::flush() {
  if (series_.empty()) return;
  draft_.add(fmt::format(R"({{"apiVersion":"{}","kind":"{}","resource":"{}","series":[{}]}})",
                         record_api_version, kind_, resource_, series_));
  series_.clear();
}

}  // namespace stowage
