#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <nlohmann/json.hpp>

namespace stowage::testing {

/// Of the hours before the last sample.
using UseAt = std::function<double(int hours_ago)>;

inline UseAt steadily(double amount) {
  return [amount](int) { return amount; };
}

/// A record as `stowage snapshot` writes it, with four samples an hour, in millicores or MiB.
inline nlohmann::json usage_record(const std::string& pod, const std::string& container,
                                   const std::string& resource, const UseAt& use, std::int64_t end,
                                   int hours = 8 * 24) {
  nlohmann::json values = nlohmann::json::array();
  for (int ago = 4 * hours - 1; ago >= 0; --ago)
    values.push_back({end - std::int64_t{900} * ago,
                      std::to_string(static_cast<int>(use(ago / 4))) + (resource == "cpu" ? "m" : "Mi")});
  return {{"apiVersion", "stowage/v1"},
          {"kind", "Usage"},
          {"resource", resource},
          {"series", {{{"pod", pod}, {"container", container}, {"values", values}}}}};
}

}  // namespace stowage::testing
