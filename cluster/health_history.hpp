#pragma once

#include <string>
#include <vector>

namespace stowage {

/// Past readings of machines, each with whether the machine went on to fail.
struct HealthHistory {
  struct Signal {
    std::string name;
    std::vector<double> values;  ///< One a row. NaN where it is missing.
  };

  std::string label;  ///< What the input calls the outcome.
  std::vector<Signal> signals;
  std::vector<bool> failed;   ///< One a row.
  std::vector<double> times;  ///< One a row, in any unit, or none at all.
};

}  // namespace stowage
