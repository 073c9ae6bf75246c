#include "statistics/forecast/timeline.hpp"

#include <algorithm>

#include "cluster/usage_span.hpp"

namespace stowage {

Timeline Timeline::sliced(std::int64_t step, int most) const {
  const auto count = step == 0 ? 1 : std::clamp<std::int64_t>(period / step, 1, most);
  return {start, period, periods, static_cast<int>(count)};
}

void trace_series(const Series& series, double scale, const Timeline& timeline, Trace& trace) {
  // Starting a period early gives the first slots a sample to carry.
  const auto samples = samples_between(series, timeline.start - timeline.period, timeline.end());
  const auto slot_of = [&](const UsageSample& sample) {
    return timeline.slot_of(sample.time + timeline.period) - timeline.slots;
  };
  int slot = samples.empty() ? 0 : slot_of(samples[0]);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const int next = i + 1 < samples.size() ? slot_of(samples[i + 1]) : timeline.size();
    const int end = std::clamp(next, slot + 1, slot + timeline.slots);
    for (int at = std::max(slot, 0); at < end; ++at) trace[at] = higher(trace[at], samples[i].amount * scale);
    slot = next;
  }
}

}  // namespace stowage
