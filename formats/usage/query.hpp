#pragma once

#include <optional>
#include <string_view>

#include "formats/usage/metric.hpp"

namespace stowage {

/// What a PromQL query says of its result. It is scanned and not parsed, so anything unusual is `computed`.
struct Query {
  std::optional<Metric> metric;  ///< The one that it reads, and no longer a counter once it is rated.
  bool computed = false;         ///< Arithmetic may have changed the unit, or it reads several resources.
  bool sums = false;             ///< Its outermost aggregation is a sum.
  bool averages_cores = false;   ///< It gives a share of a node's cores.

  static Query scan(std::string_view text);
};

}  // namespace stowage
