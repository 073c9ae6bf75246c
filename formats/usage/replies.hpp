#pragma once

#include "formats/input/source.hpp"
#include "formats/usage/collector.hpp"
#include "formats/usage/metric.hpp"

namespace stowage {

/// Reads any number of Prometheus results and metrics.k8s.io replies, as JSON or else as YAML.
void read_replies(Source& source, bool json, const MetricHints& hints, Collector& collector,
                  std::vector<std::string>& warnings);

/// The same for a JSON file that can be read twice, holding one series of a result at a time.
void read_long_replies(const std::filesystem::path& path, const MetricHints& hints, Collector& collector,
                       std::vector<std::string>& warnings);

}  // namespace stowage
