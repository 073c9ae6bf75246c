#pragma once

#include <string_view>

#include "cluster/input_error.hpp"
#include "cluster/resources.hpp"

namespace stowage {

/// A capacity or maximum as the CapacityScheduler takes it.
struct YarnCapacity {
  enum class Mode { percentage, weight, absolute };

  Mode mode = Mode::percentage;
  double number = 0;    ///< A percentage as a fraction, or a weight.
  Resources resources;  ///< When absolute. Empty if all are 0, which to YARN is no setting.

  bool is_zero() const { return number == 0 && resources.empty(); }
};

/// Reads "12.5", "2w", "[memory=10240,vcores=12]", or a vector with one percentage or weight for all its
/// resources. Throws InputError.
YarnCapacity parse_yarn_capacity(std::string_view text, const Location& where);

}  // namespace stowage
