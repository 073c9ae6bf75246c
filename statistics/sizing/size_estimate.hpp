#pragma once

#include <array>
#include <span>
#include <string_view>

#include "statistics/forecast/history.hpp"

// From a container's usage to a request. docs/rightsizing.md gives the formula.

namespace stowage {

/// Older usage is not looked at.
inline constexpr int sizing_days = 14;

/// The first is the operator's risk, and each further one is √2 times as strict.
inline constexpr int caution_levels = 9;

struct SizeEstimate {
  double days = 0;     ///< From its first sample to its last, but at most those that have one.
  int days_since = 0;  ///< From its last sample to the end.
  int hours = 0;       ///< Those with a sample.
  double mean = 0;
  double peak = 0;
  double over_today = 0;  ///< How often it passed today's request, with recent days counting more.

  std::array<double, caution_levels> sizes{};

  /// Each of the last 7 days is held to the size that the days before it gave.
  int days_tested = 0;
  std::array<double, caution_levels> days_over{};  ///< For cpu, a sum of shares of days.
};

struct SizeQuestion {
  std::string_view resource;  ///< "cpu" or "memory".
  Amount today = 0;
  Timestamp end = 0;  ///< Days are counted back from here.

  /// How often usage may pass the request: a share of the time for cpu, and of the days for memory.
  double risk = 0;
};

/// `replicas` are the series of one container in a workload's pods, past and present.
SizeEstimate estimate_size(std::span<const Witness> replicas, const SizeQuestion& question);

struct Caution {
  int level = 0;
  int days_tested = 0;  ///< Of all containers together.
  double over = 0;      ///< Their share, at that level.
};

/// The first level whose back-test keeps to the risk, or else the first that comes closest.
Caution caution_for(std::span<const SizeEstimate* const> estimates, double risk);

}  // namespace stowage
