#pragma once

#include <optional>
#include <string_view>

#include "cluster/selector.hpp"
#include "formats/usage/collector.hpp"

namespace stowage {

/// The labels that can name a subject, the most specific first.
std::span<const std::string_view> subject_labels();

/// Whether `part_labelled` reads this label.
bool is_known_label(std::string_view key);

/// What a series with these labels measures. None when they name no pod, workload or node. `sums` says that a
/// workload's series is the sum over its replicas.
std::optional<Part> part_labelled(const Labels& labels, bool sums);

/// Whether the labels are of cpu time that is not use, or that another mode includes.
bool is_idle_mode(const Labels& labels);

/// Reads a series' name as Prometheus and Grafana print it: `name{namespace="shop", pod="web-1"}`.
std::optional<Labels> parse_series_name(std::string_view text);

}  // namespace stowage
