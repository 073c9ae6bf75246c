#include "statistics/sizing/size_estimate.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numbers>
#include <numeric>

#include "cluster/usage_span.hpp"

namespace stowage {
namespace {

/// Amounts are compared as log(amount + offset), in steps of this size.
constexpr double step_width = 0.02;
constexpr int days_in_back_test = 7;
constexpr int least_days_before_a_test = 2;
constexpr int hours_of_cpu_held = 6;
constexpr std::int64_t seconds_per_hour = 3600;

struct Method {
  bool by_daily_peak;
  double half_life_days;
  double offset;  ///< What is much smaller than this varies by amounts, and what is larger by shares.
  double blur;    ///< The scale of the logistic error around each observation.
  double worth;   ///< What is reserved to be over less often by one whole risk.
  double most;    ///< No container is planned to be over more often than so many times the risk.

  int step_of(double amount) const {
    return static_cast<int>(std::ceil(std::log1p(amount / offset) / step_width));
  }
  double amount_at(int step) const { return offset * std::expm1(step * step_width); }
};

// Chosen on the odd-numbered VMs of the Bitbrains trace.
constexpr Method cpu_method{false, 1.5, 40, 0.03, 250, 5.5};
constexpr Method memory_method{true, 7, 32 << 20, 0.08, 600 << 20, 2.5};

/// The weight of observations, by step.
using Spread = std::vector<double>;

void add_at(Spread& spread, int step, double weight) {
  if (step >= std::ssize(spread)) spread.resize(step + 1);
  spread[step] += weight;
}

double weight_from(const Spread& spread, int step) {
  return std::accumulate(spread.begin() + std::min<std::ptrdiff_t>(step, std::ssize(spread)), spread.end(),
                         0.0);
}

struct Day {
  int ago = 0;
  Spread spread;
  double over_today = 0;  ///< A weight.

  // Of the replica with the most.
  double held = 0;  ///< The mean of its last hours, or for memory of the whole day if that is more.
  double high = 0;  ///< Its peak of memory, or the cpu that it passed for a fifth of the day.
};

double mean_of(std::span<const UsageSample> samples) {
  double sum = 0;
  for (const UsageSample& sample : samples) sum += sample.amount;
  return samples.empty() ? 0 : sum / static_cast<double>(samples.size());
}

/// 0 for a pod that ran so briefly that this could be its start-up.
double passed_for_a_fifth(std::span<const UsageSample> samples) {
  if (samples.empty() || samples.back().time - samples.front().time < seconds_per_day / 4) return 0;
  std::vector<UsageSample> sorted(samples.begin(), samples.end());
  const auto fifth = sorted.begin() + std::ssize(sorted) / 5;
  std::ranges::nth_element(sorted, fifth, std::greater(), &UsageSample::amount);
  return fifth->amount;
}

Day observe_day(std::span<const Witness> replicas, const Method& method, const SizeQuestion& question,
                int ago) {
  const Timestamp end = question.end - ago * seconds_per_day;
  Day day{ago};
  const auto observe = [&](double amount) {
    add_at(day.spread, method.step_of(amount), 1);
    day.over_today += amount > static_cast<double>(question.today) ? 1 : 0;
  };
  bool measured = false;
  for (const Witness& replica : replicas) {
    const auto last = [&](int hours) {
      return samples_between(*replica.series, end - hours * seconds_per_hour, end);
    };
    const auto samples = last(24);
    if (samples.empty()) continue;
    measured = true;
    if (method.by_daily_peak) {
      day.high =
          std::max(day.high, replica.scale * std::ranges::max(samples, {}, &UsageSample::amount).amount);
      day.held = std::max(day.held, replica.scale * std::max(mean_of(samples), mean_of(last(1))));
      continue;
    }
    for (const UsageSample& sample : samples) observe(sample.amount * replica.scale);
    day.high = std::max(day.high, replica.scale * passed_for_a_fifth(samples));
    if (samples.front().time < end - hours_of_cpu_held * seconds_per_hour)
      day.held = std::max(day.held, replica.scale * mean_of(last(hours_of_cpu_held)));
  }
  if (method.by_daily_peak && measured) observe(day.high);
  return day;
}

/// The cpu that it reaches on most days, or the memory that it has reached twice, a week apart.
double routine_use(std::span<const Day> days, const Method& method) {
  double weekly = 0;
  std::vector<double> week;
  for (const Day& day : days) {
    if (day.ago < days.back().ago + 7) week.push_back(day.high);
    const auto before = std::ranges::find(days, day.ago + 7, &Day::ago);
    if (before != days.end()) weekly = std::max(weekly, std::min(day.high, before->high));
  }
  std::ranges::sort(week);
  return method.by_daily_peak ? weekly : week[(week.size() - 1) / 2];
}

/// For each step, the chance that usage passes it.
std::vector<double> chances_of_passing(const Spread& past, const Method& method) {
  const int reach = static_cast<int>(12 * method.blur / step_width);
  std::vector<double> tail(2 * reach + 1);
  for (int at = 0; at <= 2 * reach; ++at)
    tail[at] = 1 / (1 + std::exp((at - reach) * step_width / method.blur));
  const double total = weight_from(past, 0);
  const int last = static_cast<int>(past.size()) - 1;
  std::vector<double> chances(past.size() + reach + 1);
  double far_above = 0;
  for (int step = last + reach + 1; step >= 0; --step) {
    double near = 0;
    for (int seen = std::max(0, step - reach); seen <= std::min(last, step + reach); ++seen)
      near += past[seen] * tail[step - seen + reach];
    chances[step] = (near + far_above) / total;
    if (step + reach <= last) far_above += past[step + reach];
  }
  return chances;
}

/// At each level, the step with the least sum of the amount and what its chance of being passed is worth.
std::array<int, caution_levels> best_steps(const Spread& past, std::span<const Day> days,
                                           const Method& method, double risk) {
  const std::vector<double> chances = chances_of_passing(past, method);
  const auto step_over = [&](double use) {
    return std::min(method.step_of(1.05 * use), static_cast<int>(chances.size()) - 1);
  };
  // What it holds now is no spike, however new it is.
  const int least = step_over(days.back().held);
  const int routine = step_over(routine_use(days, method));
  std::vector<double> amounts(chances.size());
  for (int step = least; step < std::ssize(amounts); ++step) amounts[step] = method.amount_at(step);
  std::array<int, caution_levels> steps{};
  for (int& best : steps) {
    const auto cost = [&](int step) { return amounts[step] + method.worth * chances[step] / risk; };
    best = static_cast<int>(chances.size()) - 1;
    for (int step = best; step >= least && chances[step] <= method.most * risk; --step) {
      if (cost(step) <= cost(best)) best = step;
    }
    if (routine > best && (method.by_daily_peak || amounts[routine] - amounts[best] <= method.worth / risk))
      best = routine;
    risk /= std::numbers::sqrt2;
  }
  return steps;
}

SizeEstimate evidence_in(std::span<const Witness> replicas, Timestamp end) {
  const Timestamp start = end - sizing_days * seconds_per_day;
  SizeEstimate estimate;
  std::bitset<std::size_t{24} * sizing_days> hours;
  Timestamp first = end;
  Timestamp last = start;
  double count = 0;
  for (const Witness& replica : replicas) {
    for (const UsageSample& sample : samples_between(*replica.series, start, end)) {
      hours.set((sample.time - start) / seconds_per_hour);
      first = std::min(first, sample.time);
      last = std::max(last, sample.time);
      estimate.mean += sample.amount * replica.scale;
      estimate.peak = std::max(estimate.peak, sample.amount * replica.scale);
      ++count;
    }
  }
  if (count == 0) return estimate;
  estimate.mean /= count;
  estimate.days = static_cast<double>(last - first) / seconds_per_day;
  estimate.hours = static_cast<int>(hours.count());
  return estimate;
}

}  // namespace

SizeEstimate estimate_size(std::span<const Witness> replicas, const SizeQuestion& question) {
  SizeEstimate estimate = evidence_in(replicas, question.end);
  if (estimate.hours == 0) return estimate;
  const Method& method = question.resource == "cpu" ? cpu_method : memory_method;
  Spread past;
  std::vector<Day> days;
  for (int ago = sizing_days - 1; ago >= 0; --ago) {
    Day day = observe_day(replicas, method, question, ago);
    if (day.spread.empty()) continue;
    if (ago < days_in_back_test && std::ssize(days) >= least_days_before_a_test) {
      const auto steps = best_steps(past, days, method, question.risk);
      for (int level = 0; level < caution_levels; ++level)
        estimate.days_over[level] += weight_from(day.spread, steps[level] + 1) / weight_from(day.spread, 0);
      ++estimate.days_tested;
    }
    const double weight = std::exp2(-ago / method.half_life_days);
    for (int step = 0; step < std::ssize(day.spread); ++step) add_at(past, step, weight * day.spread[step]);
    estimate.over_today += weight * day.over_today;
    days.push_back(std::move(day));
  }
  estimate.days = std::min(estimate.days, static_cast<double>(days.size()));
  estimate.days_since = days.back().ago;
  estimate.over_today /= weight_from(past, 0);
  std::ranges::transform(best_steps(past, days, method, question.risk), estimate.sizes.begin(),
                         [&](int step) { return method.amount_at(step); });
  return estimate;
}

Caution caution_for(std::span<const SizeEstimate* const> estimates, double risk) {
  Caution caution;
  std::array<double, caution_levels> days_over{};
  for (const SizeEstimate* estimate : estimates) {
    caution.days_tested += estimate->days_tested;
    std::ranges::transform(days_over, estimate->days_over, days_over.begin(), std::plus());
  }
  if (caution.days_tested == 0) return caution;
  const auto missed_by = [&](double days) { return std::max(0.0, days - risk * caution.days_tested); };
  caution.level = static_cast<int>(std::ranges::min_element(days_over, {}, missed_by) - days_over.begin());
  caution.over = days_over[caution.level] / caution.days_tested;
  return caution;
}

}  // namespace stowage
