#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/kubernetes/sizing_objects.hpp"
#include "live/take_snapshot.hpp"

namespace stowage {

struct HistoryQuery {
  std::string_view record;  ///< The kind of item that a snapshot file has for its result.
  std::string resource;
  std::string_view subject;  ///< For messages.
  std::string text;          ///< PromQL.
};

/// Cpu and memory, and by container also OOM kills and throttling.
std::vector<HistoryQuery> history_queries(const PrometheusSource& source, Depth depth);

}  // namespace stowage
