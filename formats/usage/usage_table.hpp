#pragma once

#include <string>
#include <vector>

#include "formats/csv/long_table.hpp"
#include "formats/usage/collector.hpp"
#include "formats/usage/metric.hpp"

namespace stowage {

/// Reads a wide table, with a column a series, or a long one, whose rows name their pod, workload or node.
void read_usage_table(std::string text, const MetricHints& hints, Collector& collector,
                      std::vector<std::string>& warnings);
void read_usage_table(const LongTable& text, const MetricHints& hints, Collector& collector,
                      std::vector<std::string>& warnings);

}  // namespace stowage
