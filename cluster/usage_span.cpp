#include "cluster/usage_span.hpp"

#include <algorithm>

namespace stowage {
namespace {

std::int64_t median_of(std::vector<std::int64_t>& values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

std::optional<UsageSpan> span_of(const Usage& usage) {
  if (usage.empty()) return std::nullopt;
  constexpr std::size_t gaps_examined = 15;
  UsageSpan span{usage.front().samples.front().time, usage.front().samples.back().time};
  std::vector<std::int64_t> steps;
  std::vector<std::int64_t> gaps;
  for (const Series& series : usage) {
    const auto& samples = series.samples;
    span.first = std::min(span.first, samples.front().time);
    span.last = std::max(span.last, samples.back().time);
    gaps.clear();
    for (std::size_t i = samples.size() - 1; i > 0 && gaps.size() < gaps_examined; --i) {
      gaps.push_back(samples[i].time - samples[i - 1].time);
    }
    if (!gaps.empty()) steps.push_back(median_of(gaps));
  }
  if (!steps.empty()) span.step = median_of(steps);
  return span;
}

std::span<const UsageSample> samples_between(const Series& series, Timestamp from, Timestamp until) {
  const auto first = std::ranges::lower_bound(series.samples, from, {}, &UsageSample::time);
  return {first, std::ranges::lower_bound(first, series.samples.end(), until, {}, &UsageSample::time)};
}

Usage usage_before(const Usage& usage, Timestamp cut) {
  Usage known;
  for (const Series& series : usage) {
    const auto samples = samples_between(series, series.samples.front().time, cut);
    if (samples.empty()) continue;
    known.push_back({series.subject, series.resource, {samples.begin(), samples.end()}, series.file});
  }
  return known;
}

}  // namespace stowage
