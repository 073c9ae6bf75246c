#include "statistics/health_fit/health_fit.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "statistics/health_fit/logistic.hpp"

namespace stowage {
namespace {

using Role = LogisticFit::Role;
using RowList = std::vector<std::size_t>;

/// A signal as it enters the model.
class Feature {
 public:
  Feature(const HealthHistory::Signal& signal, bool log1p, const RowList& training)
      : signal_(&signal), log1p_(log1p) {
    const auto low = std::ranges::find_if(signal.values, [](double value) { return value <= -1; });
    if (log1p && low != signal.values.end()) {
      throw InputError({.field = signal.name}, fmt::to_string(*low),
                       "has no log1p; fit without --log1p, or --ignore this column");
    }
    // A running mean is exact for a constant signal, which filling its gaps must leave constant.
    int known = 0;
    for (const std::size_t row : training) {
      if (!std::isnan(signal.values[row])) mean_ += (at(row) - mean_) / ++known;
    }
  }

  double at(std::size_t row) const {
    const double value = signal_->values[row];
    if (std::isnan(value)) return mean_;
    return log1p_ ? std::log1p(value) : value;
  }

  HealthModel::Term term(double weight) const {
    return {signal_->name, weight, log1p_, log1p_ ? std::expm1(mean_) : mean_};
  }

 private:
  const HealthHistory::Signal* signal_;
  bool log1p_;
  double mean_ = 0;
};

void require_both_outcomes(const HealthHistory& history, const HealthFit& fit) {
  if (fit.rows == 0)
    throw InputError("no row comes before the split, so there is nothing to train on; give a later --split");
  if (fit.failures > 0 && fit.failures < fit.rows) return;
  throw InputError({.field = history.label},
                   fmt::format("{} of the {} training rows are failures, and a fit needs both outcomes{}",
                               fit.failures == 0 ? "none" : "all", fit.rows,
                               fit.rows < std::ssize(history.failed) ? "; try a later --split" : ""));
}

LogisticFit finite_fit(const HealthHistory& history, const std::vector<Feature>& features,
                       const RowList& training, HealthFit& fit) {
  constexpr double rescuing_l2 = 1;
  std::vector<bool> outcomes;
  std::vector<std::vector<double>> columns(features.size());
  for (const std::size_t row : training) {
    outcomes.push_back(history.failed[row]);
    for (std::size_t i = 0; i < features.size(); ++i) columns[i].push_back(features[i].at(row));
  }
  LogisticFit solved = fit_logistic(columns, outcomes, fit.l2);
  if (solved.converged) return solved;

  std::vector<std::string_view> culprits;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (solved.weights[i].prominent) culprits.push_back(history.signals[i].name);
  }
  fit.l2 = std::max(fit.l2, rescuing_l2);
  fit.warnings.push_back(fmt::format(
      "perfect separation: the outcome of some or all training rows follows exactly from {}, so the best "
      "weights "
      "are infinite. Fitted with --l2 {} instead. Check that no signal was recorded after the failure",
      fmt::join(culprits, ", "), fit.l2));
  solved = fit_logistic(columns, outcomes, fit.l2);
  if (!solved.converged) throw InputError("the fit does not converge; give a larger --l2, or fewer signals");
  return solved;
}

void adopt(const HealthHistory& history, const std::vector<Feature>& features, const LogisticFit& solved,
           HealthFit& fit) {
  fit.model = {solved.intercept.value, {}};
  fit.intercept_error = solved.intercept.standard_error;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const auto& [name, values] = history.signals[i];
    const LogisticFit::Coefficient& weight = solved.weights[i];
    if (weight.role != Role::fitted) {
      fit.warnings.push_back(fmt::format("left out {}, which {}", name,
                                         weight.role == Role::constant
                                             ? "is constant or empty in the training rows"
                                             : "follows linearly from the signals before it"));
      continue;
    }
    if (std::max(std::abs(weight.value), std::abs(fit.model.intercept)) > HealthModel::max_weight) {
      throw InputError({.field = name},
                       "the fit needs a coefficient of over a million; rescale the signals that vary least");
    }
    fit.model.terms.push_back(features[i].term(weight.value));
    fit.weight_errors.push_back(weight.standard_error);
    if (const auto missing = std::ranges::count_if(values, [](double value) { return std::isnan(value); })) {
      fit.warnings.push_back(fmt::format("{} is missing in {} of {} rows, where its training mean stands in",
                                         name, missing, values.size()));
    }
  }
  if (fit.model.terms.empty())
    throw InputError("every signal is constant or empty in the training rows, so there is nothing to fit");
}

void warn_of_outcomes(const HealthHistory& history, HealthFit& fit) {
  constexpr int failures_per_signal = 10;
  if (2 * fit.failures > fit.rows) {
    fit.warnings.push_back(
        fmt::format("most training rows count as failures; check that in {}, 1 means a failure and 0 none",
                    history.label));
  } else if (fit.failures < failures_per_signal * std::ssize(fit.model.terms)) {
    fit.warnings.push_back(fmt::format(
        "the training rows hold fewer than {} failures a signal ({} in all), so the weights are rough",
        failures_per_signal, fit.failures));
  }
}

}  // namespace

std::optional<double> usual_split(std::vector<double> times) {
  std::ranges::sort(times);
  const auto distance = [&](std::size_t row) {
    return std::abs(static_cast<double>(row) - 0.7 * static_cast<double>(times.size()));
  };
  std::size_t best = 0;
  for (std::size_t row = 1; row < times.size(); ++row) {
    if (times[row] != times[row - 1] && (best == 0 || distance(row) < distance(best))) best = row;
  }
  return best == 0 ? std::nullopt : std::optional(times[best]);
}

HealthFit fit_health(const HealthHistory& history, const HealthFitOptions& options) {
  HealthFit fit{.l2 = options.l2};
  RowList training;
  RowList held_out;
  for (std::size_t row = 0; row < history.failed.size(); ++row) {
    (options.split && history.times.at(row) >= *options.split ? held_out : training).push_back(row);
  }
  fit.rows = static_cast<int>(training.size());
  fit.failures =
      static_cast<int>(std::ranges::count_if(training, [&](std::size_t row) { return history.failed[row]; }));
  require_both_outcomes(history, fit);

  std::vector<Feature> features;
  features.reserve(history.signals.size());
  for (const HealthHistory::Signal& signal : history.signals)
    features.emplace_back(signal, options.log1p, training);
  const LogisticFit solved = finite_fit(history, features, training, fit);
  adopt(history, features, solved, fit);
  warn_of_outcomes(history, fit);

  std::vector<Prediction> predictions;
  for (const std::size_t row : held_out) {
    Prediction& prediction =
        predictions.emplace_back(Prediction{solved.intercept.value, history.failed[row]});
    for (std::size_t i = 0; i < features.size(); ++i)
      prediction.log_odds += solved.weights[i].value * features[i].at(row);
  }
  if (!predictions.empty())
    fit.held_out = assess_predictions(std::move(predictions), static_cast<double>(fit.failures) / fit.rows);
  for (std::string& warning : fit.warnings) warning = printable(warning);
  return fit;
}

}  // namespace stowage
