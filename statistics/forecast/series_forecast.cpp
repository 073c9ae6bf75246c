#include "statistics/forecast/series_forecast.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "cluster/usage_span.hpp"

namespace stowage {
namespace {

constexpr int methods = method_names.size();

/// Each candidate is the plain mean of a set of methods, with a bit for each.
constexpr unsigned candidates = 1U << methods;
constexpr unsigned flat_alone = 1U << static_cast<int>(Method::flat);

/// A back-test of a week cannot tell apart losses that are this close.
constexpr double tie = 1.05;

/// What a single sample is raised by.
constexpr double headroom = 0.25;

using Weights = std::array<double, methods>;
using Curves = std::array<Trace, methods>;

Curves curves_after(std::span<const double> peaks, const Spans& spans) {
  Curves curves;
  for (int method = 0; method < methods; ++method) {
    curves[method] = forecast_by(static_cast<Method>(method), peaks, spans);
  }
  return curves;
}

/// Flat stands in for a method that had too little history.
double value_of(const Curves& curves, int method, int period) {
  return (curves[method].empty() ? curves[static_cast<int>(Method::flat)] : curves[method])[period];
}

/// The candidates' losses so far.
class Contest {
 public:
  void add(const Curves& curves, std::span<const double> actual, double quantile) {
    for (int method = 0; method < methods; ++method) {
      if (!curves[method].empty() && std::ranges::any_of(actual, known)) tried_ |= 1U << method;
    }
    std::array<double, candidates> sum{};
    for (int period = 0; period < std::ssize(actual); ++period) {
      if (!known(actual[period])) continue;
      for (unsigned set = 1; set < candidates; ++set) {
        sum[set] = sum[set & (set - 1)] + value_of(curves, std::countr_zero(set), period);
        loss_[set] += Score::loss_of(actual[period], sum[set] / std::popcount(set), quantile);
      }
    }
  }

  /// The mean of the candidates that tie for the least loss. Flat alone when nothing beats it.
  Weights weights() const {
    double best = loss_[flat_alone];
    for (unsigned set = 1; set < candidates; ++set) {
      if ((set & tried_) == set) best = std::min(best, loss_[set]);
    }
    Weights weights{};
    if (loss_[flat_alone] <= best) return {1};
    int winners = 0;
    for (unsigned set = 1; set < candidates; ++set) {
      if ((set & tried_) != set || loss_[set] > best * tie) continue;
      ++winners;
      for (int method = 0; method < methods; ++method) {
        if ((set >> method & 1) != 0) weights[method] += 1.0 / std::popcount(set);
      }
    }
    for (double& weight : weights) weight /= winners;
    return weights;
  }

 private:
  std::array<double, candidates> loss_{};
  unsigned tried_ = 0;
};

double highest_of(std::span<const double> peaks) {
  return std::accumulate(peaks.begin(), peaks.end(), 0.0, higher);
}

Outlook outlook_at(const Past& past, int now, const Curves& curves, const Weights& weights,
                   const Spans& spans) {
  Outlook outlook{Trace(spans.ahead)};
  for (int period = 0; period < spans.ahead; ++period) {
    for (int method = 0; method < methods; ++method) {
      outlook.peaks[period] += weights[method] * value_of(curves, method, period);
    }
  }
  // After a rise, the mean of the whole window would pass the new level off as a peak.
  const auto means = std::span(past.means).first(now);
  const double mean = std::max(recent_mean(means, spans.window), recent_mean(means, spans.day));
  const double expected = recent_mean(outlook.peaks, spans.ahead);
  outlook.steady = mean < expected ? mean / expected : 1;
  outlook.highest = highest_of(latest(std::span(past.peaks).first(now), spans.window));
  return outlook;
}

std::string name_of(const Weights& weights) {
  std::string name;
  for (int method = 0; method < methods; ++method) {
    if (2 * weights[method] < std::ranges::max(weights)) continue;
    name.append(name.empty() ? "" : "+").append(method_names[method]);
  }
  return name;
}

}  // namespace

Past past_of(std::span<const Witness> witnesses, const Timeline& timeline, double quantile) {
  Past past{Trace(timeline.periods, unknown), Trace(timeline.periods, unknown)};
  std::vector<std::vector<double>> peaks(witnesses.size() > 1 ? timeline.periods : 0);
  for (const Witness& witness : witnesses) {
    const auto samples = samples_between(*witness.series, timeline.start, timeline.end());
    for (auto sample = samples.begin(); sample != samples.end();) {
      const auto period = (sample->time - timeline.start) / timeline.period;
      const Timestamp end = timeline.start + (period + 1) * timeline.period;
      double peak = 0;
      double sum = 0;
      int count = 0;
      for (; sample != samples.end() && sample->time < end; ++sample, ++count) {
        peak = std::max(peak, sample->amount * witness.scale);
        sum += sample->amount * witness.scale;
      }
      past.peaks[period] = peak;
      past.means[period] = (known(past.means[period]) ? past.means[period] : 0) + sum / count;
      if (!peaks.empty()) peaks[period].push_back(peak);
    }
  }
  for (std::size_t period = 0; period < peaks.size(); ++period) {
    if (peaks[period].empty()) continue;
    past.peaks[period] = upper_quantile(peaks[period], quantile);
    past.means[period] /= static_cast<double>(peaks[period].size());
  }
  return past;
}

double sufficiency(std::span<const double> peaks, const Spans& spans) {
  constexpr int fewest_periods = 12;
  const auto window = latest(peaks, spans.window);
  if (window.empty()) return 0;
  const auto measured = static_cast<double>(std::ranges::count_if(window, known));
  const double of_day = spans.day == 1 ? 1 : static_cast<double>(window.size() - 1) / (spans.day - 1);
  return std::min(
      {1.0, of_day, (measured - 1) / (std::clamp(spans.day, fewest_periods / 2, fewest_periods) - 1)});
}

double cautious_load(std::span<const double> peaks, const Spans& spans, double request) {
  const double doubt = 1 - sufficiency(peaks, spans);
  const double seen = highest_of(latest(peaks, spans.window)) * (1 + headroom * doubt);
  return std::max(seen, std::lerp(seen, request, doubt));
}

double recent_mean(std::span<const double> means, int length) {
  double sum = 0;
  int count = 0;
  for (const double mean : latest(means, length)) {
    if (!known(mean)) continue;
    sum += mean;
    ++count;
  }
  return sum / count;
}

SeriesForecast forecast_series(const Past& past, const Spans& spans) {
  const std::span peaks(past.peaks);
  const auto present = static_cast<int>(peaks.size());
  SeriesForecast result{.folds = std::vector<Outlook>(Spans::folds)};
  Contest contest;
  for (int fold = 0; fold < Spans::folds; ++fold) {
    const int now = present - (Spans::folds - fold) * spans.ahead;
    if (now <= 0 || sufficiency(peaks.first(now), spans) < 1) continue;
    const Curves curves = curves_after(peaks.first(now), spans);
    const auto actual = peaks.subspan(now, spans.ahead);
    result.folds[fold] = outlook_at(past, now, curves, contest.weights(), spans);
    for (int period = 0; period < spans.ahead; ++period) {
      if (!known(actual[period])) continue;
      result.score.add(actual[period], result.folds[fold].peaks[period], spans.quantile);
      result.flat_score.add(actual[period], curves[static_cast<int>(Method::flat)][period], spans.quantile);
    }
    contest.add(curves, actual, spans.quantile);
  }
  const Weights weights = contest.weights();
  result.outlook = outlook_at(past, present, curves_after(peaks, spans), weights, spans);
  result.method = name_of(weights);
  return result;
}

}  // namespace stowage
