#pragma once

#include "apps/cli/command.hpp"
#include "live/take_snapshot.hpp"

// Where a live cluster's usage comes from: metrics.k8s.io and Prometheus.

namespace stowage {

std::vector<Option> measuring_options();
SnapshotOptions measuring_of(const Arguments& arguments);
PrometheusAccess prometheus_access_of(const Arguments& arguments);

}  // namespace stowage
