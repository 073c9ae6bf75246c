#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {

/// Makes one warning of many rows that have the same fault.
class Tally {
 public:
  void add(std::string_view name) {
    if (count_++ < examples) names_.push_back(fmt::format("\"{:.80}\"", name));
  }

  int count() const { return count_; }

  /// Adds "`what`: "a", "b", "c" and 4 more", unless there are none.
  void warn(std::vector<std::string>& warnings, std::string_view what) const {
    if (count_ == 0) return;
    const std::string more = count_ > examples ? fmt::format(" and {} more", count_ - examples) : "";
    warnings.push_back(printable(fmt::format("{}: {}{}", what, fmt::join(names_, ", "), more)));
  }

 private:
  static constexpr int examples = 3;

  int count_ = 0;
  std::vector<std::string> names_;
};

}  // namespace stowage
