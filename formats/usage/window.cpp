#include "formats/usage/window.hpp"

#include <algorithm>
#include <limits>

#include "base/sorted_set.hpp"
#include "formats/usage/collector.hpp"

namespace stowage {
namespace {

constexpr Timestamp before_all = std::numeric_limits<Timestamp>::min();
constexpr Timestamp after_all = std::numeric_limits<Timestamp>::max();

/// The last time before `until` at which any series has a value.
std::optional<Timestamp> latest_before(std::span<const GatheredSamples> all, Timestamp until) {
  std::optional<Timestamp> latest;
  const auto note = [&](std::span<const UsageSample> samples) {
    for (const UsageSample& sample : samples) {
      if (sample.time < until && (!latest || sample.time > *latest)) latest = sample.time;
    }
  };
  for (const auto& [samples, counter] : all) {
    if (counter) {
      note(rates_of(*samples));
    } else {
      note(*samples);
    }
  }
  return latest;
}

/// Drops the samples from `from` to before `until`, but for the first and last few times among them.
void thin_out(std::vector<UsageSample>& samples, Timestamp from, Timestamp until) {
  constexpr std::size_t first_kept = 2;
  constexpr std::size_t last_kept = 32;
  std::vector<Timestamp> times;
  for (const UsageSample& sample : samples) {
    if (sample.time >= from && sample.time < until) times.push_back(sample.time);
  }
  make_sorted_set(times);
  if (times.size() <= first_kept + last_kept) return;
  std::erase_if(samples, [&](const UsageSample& sample) {
    return sample.time >= times[first_kept] && sample.time < times[times.size() - last_kept];
  });
  if (samples.capacity() > 2 * samples.size()) samples.shrink_to_fit();
}

}  // namespace

void WindowTrimmer::trim(std::span<const GatheredSamples> all) {
  const UsageWindow& window = window_.value();
  latest_ = std::max(latest_, latest_before(all, after_all));
  if (window.cut || (latest_ && window.held_out > 0)) {
    const Timestamp cut = window.cut ? *window.cut : *latest_ + 1 - window.held_out;
    latest_before_cut_ = std::max(latest_before_cut_, latest_before(all, cut));
  } else {
    latest_before_cut_ = latest_;
  }
  held_ = 0;
  for (const GatheredSamples& each : all) {
    if (latest_before_cut_) thin_out(*each.samples, before_all, *latest_before_cut_ - window.history);
    if (window.cut && window.replay) thin_out(*each.samples, *window.cut + *window.replay, after_all);
    held_ += each.samples->size();
  }
  next_trim_ = held_ + std::max({held_ / 4, all.size(), most_kept_whole});
}

WindowTrimmer WindowTrimmer::apart() const {
  WindowTrimmer other(window_);
  other.join(*this);
  return other;
}

void WindowTrimmer::join(const WindowTrimmer& other) {
  latest_ = std::max(latest_, other.latest_);
  latest_before_cut_ = std::max(latest_before_cut_, other.latest_before_cut_);
}

}  // namespace stowage
