#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cluster/usage.hpp"

namespace stowage {

/// The part of a history that something will look at. Times are in seconds.
struct UsageWindow {
  /// How far it looks back from the last sample before the cut.
  std::int64_t history = 0;

  /// A back-test's. The default is `held_out` before the usage ends.
  std::optional<Timestamp> cut;
  std::int64_t held_out = 0;

  /// How far it looks beyond a given `cut`. The default is to the end.
  std::optional<std::int64_t> replay;
};

/// Samples that are being gathered, in any order.
struct GatheredSamples {
  std::vector<UsageSample>* samples = nullptr;
  bool counter = false;  ///< They are totals, which will become rates.
};

/// Drops the samples outside a window while series are gathered. The window's place is not known until the
/// last sample is, but it only ever moves forwards, so what is kept in the end does not depend on the order.
///
/// A series also keeps its first 2 times, and the last 32 on either side of the window. They give its span,
/// its step, and what stands at the window's edge. A history that is short is kept whole.
class WindowTrimmer {
 public:
  /// Without a window, nothing is ever due.
  explicit WindowTrimmer(std::optional<UsageWindow> window = std::nullopt) : window_(window) {}

  void count(std::size_t added) { held_ += added; }

  /// Whether so much was added that it is time to `trim`. Trimming only then takes linear time in all.
  bool due() const { return window_ && held_ >= next_trim_; }

  /// Whether anything has been trimmed, here or by the trimmer that this was made from.
  bool has_trimmed() const { return latest_.has_value(); }

  /// Keeps the order of what stays.
  void trim(std::span<const GatheredSamples> all);

  /// One for series that are gathered apart, and may never join these.
  WindowTrimmer apart() const;

  /// Learns what such a one has seen, once its series do join.
  void join(const WindowTrimmer& other);

 private:
  static constexpr std::size_t most_kept_whole = std::size_t{1} << 16;

  std::optional<UsageWindow> window_;
  std::optional<Timestamp> latest_;
  std::optional<Timestamp> latest_before_cut_;
  std::size_t held_ = 0;
  std::size_t next_trim_ = most_kept_whole;
};

}  // namespace stowage
