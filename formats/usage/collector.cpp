#include "formats/usage/collector.hpp"

#include <algorithm>

#include "cluster/input_error.hpp"
#include "formats/csv/tally.hpp"

namespace stowage {
namespace {

/// As Prometheus' own look-back.
constexpr std::int64_t least_hold_seconds = 300;

/// Sorts by time and keeps the highest sample of each. Returns whether any two of one time differed.
bool settle(std::vector<UsageSample>& samples) {
  const auto before = [](const UsageSample& a, const UsageSample& b) {
    return a.time != b.time ? a.time < b.time : a.amount > b.amount;
  };
  if (!std::ranges::is_sorted(samples, before)) std::ranges::sort(samples, before);
  const bool clash = std::ranges::adjacent_find(samples, [](const UsageSample& a, const UsageSample& b) {
                       return a.time == b.time && a.amount != b.amount;
                     }) != samples.end();
  samples.erase(std::ranges::unique(samples, {}, &UsageSample::time).begin(), samples.end());
  return clash;
}

/// Parts may be sampled at different times, so each sample stands until the next, or until one is overdue.
void add_held(std::span<const UsageSample> part, std::vector<UsageSample>& sums) {
  auto sum = std::ranges::lower_bound(sums, part.front().time, {}, &UsageSample::time);
  for (std::size_t i = 0; i < part.size(); ++i) {
    const std::int64_t step = i == 0 ? 0 : part[i].time - part[i - 1].time;
    Timestamp until = part[i].time + std::max(least_hold_seconds, step * 3 / 2);
    if (i + 1 < part.size()) until = std::min(until, part[i + 1].time);
    while (sum->time < part[i].time) ++sum;
    for (; sum != sums.end() && sum->time < until; ++sum) sum->amount += part[i].amount;
  }
}

std::vector<UsageSample> total_of(std::map<std::string, std::vector<UsageSample>>& parts) {
  if (parts.size() == 1) return std::move(parts.begin()->second);
  std::vector<UsageSample> sums;
  for (const auto& [name, samples] : parts) {
    for (const UsageSample& sample : samples) sums.push_back({sample.time, 0});
  }
  settle(sums);
  sums.shrink_to_fit();
  std::vector<UsageSample> wholes = sums;
  for (const auto& [name, samples] : parts) add_held(samples, name.empty() ? wholes : sums);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i].amount = std::max(sums[i].amount, wholes[i].amount);
  return sums;
}

}  // namespace

void Collector::add(const Part& part, const std::string& resource, const std::string& file,
                    std::vector<UsageSample> samples, bool counter) {
  if (counter) samples = rates_of(std::move(samples));
  if (samples.empty()) return;
  samples_ += samples.size();
  trimmer_.count(samples.size());
  if (samples_ > max_usage_samples) {
    throw InputError({file}, fmt::format("is past the limit of {} samples in all", max_usage_samples));
  }
  latest_ = std::max(latest_, std::ranges::max(samples, {}, &UsageSample::time).time);
  Parts& parts = subjects_[{part.subject, resource}];
  if (parts.file.empty() || file < parts.file) parts.file = file;
  std::vector<UsageSample>& kept = parts.by_name[part.name];
  if (kept.empty()) {
    kept = std::move(samples);
  } else {
    kept.insert(kept.end(), samples.begin(), samples.end());
  }
  if (trimmer_.due()) trim();
}

void Collector::trim() {
  std::vector<GatheredSamples> all;
  for (auto& [key, parts] : subjects_) {
    for (auto& [name, samples] : parts.by_name) all.push_back({&samples});
  }
  trimmer_.trim(all);
}

Usage Collector::finish(std::vector<std::string>& warnings, std::vector<ContainerSeries>* containers) && {
  if (trimmer_.has_trimmed()) trim();
  Usage usage;
  std::map<std::string, Tally> clashes;
  for (auto& [key, parts] : subjects_) {
    bool clash = false;
    for (auto& [name, samples] : parts.by_name) {
      clash |= settle(samples);
      if (containers != nullptr && !name.empty() && key.first.kind != Subject::Kind::node)
        containers->push_back({name, {key.first, key.second, samples, parts.file}});
    }
    if (clash) clashes[parts.file].add(key.first.name);
    usage.push_back({key.first, key.second, total_of(parts.by_name), parts.file});
    parts.by_name.clear();
  }
  for (const auto& [file, tally] : clashes) {
    tally.warn(warnings, file + ": took the higher value where a series has two for one time");
  }
  return usage;
}

std::vector<UsageSample> rates_of(std::vector<UsageSample> totals) {
  settle(totals);
  std::vector<UsageSample> rates;
  for (std::size_t i = 1; i < totals.size(); ++i) {
    // A counter falls when its process restarts, and what was used around then is unknown.
    const double rise = totals[i].amount - totals[i - 1].amount;
    if (rise >= 0)
      rates.push_back({totals[i].time, rise / static_cast<double>(totals[i].time - totals[i - 1].time)});
  }
  return rates;
}

bool looks_like_counter(std::span<const UsageSample> samples) {
  constexpr std::size_t many = 12;
  std::size_t rises = 0;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (samples[i].amount < samples[i - 1].amount) return false;
    rises += samples[i].amount > samples[i - 1].amount ? 1 : 0;
  }
  return rises >= many && 10 * rises >= 8 * samples.size();
}

}  // namespace stowage
