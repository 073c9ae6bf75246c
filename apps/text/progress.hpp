#pragma once

#include <chrono>
#include <string>

#include "apps/text/money.hpp"
#include "optimizer/optimize.hpp"

namespace stowage {

/// Shows a run's progress on standard error: one line that is redrawn on a terminal, and elsewhere a plain
/// line for each stage and every ten seconds.
class ProgressDisplay {
 public:
  /// Elapsed time counts from `start`.
  ProgressDisplay(std::chrono::steady_clock::time_point start, Money money);
  ~ProgressDisplay() { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void show(const RunProgress& progress);

  /// Wipes the redrawn line, so that something else can be printed.
  void clear() noexcept;

 private:
  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::time_point shown_;
  Money money_;
  std::string stage_;
  bool redraws_;
  bool drawn_ = false;
};

}  // namespace stowage
