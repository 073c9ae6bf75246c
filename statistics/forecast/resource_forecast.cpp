#include "statistics/forecast/resource_forecast.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/usage_span.hpp"
#include "statistics/forecast/background.hpp"
#include "statistics/forecast/trial_nodes.hpp"

namespace stowage {
namespace {

/// A larger cluster is calibrated on a sample of about so many pods, with no more replicas of one workload
/// than fill a node.
constexpr std::size_t most_trial_pods = 3000;
constexpr std::size_t most_trial_replicas = 110;

/// What takes its load from one series: a family's pods, a pod by itself, or with no pods a node.
struct Group {
  std::string name;
  std::vector<int> pods;
  bool by_pod = false;
  SeriesForecast forecast;  ///< Has no folds after a short history.
};

/// A move gives the others new names and new work, so their own pasts say no more than their siblings'.
bool keeps_identity(const Pod& pod) {
  return pod.controller != Controller::replica_set && pod.controller != Controller::job;
}

class ResourceForecaster {
 public:
  ResourceForecaster(const ForecastTask& task, Forecast& forecast)
      : task_(task),
        pods_(task.snapshot.pods),
        resource_(task.history.resource),
        spans_(task.settings),
        nodes_(task.snapshot, task.limits, resource_),
        forecast_(forecast),
        by_family_(task.lineage.families().size()),
        report_{resource_} {}

  ResourceReport run(std::vector<std::string>& warnings) && {
    for (const Pod& pod : pods_) report_.given += forecast_.curve(pod, resource_) != nullptr ? 1 : 0;
    for_each_in_parallel(by_family_.size(), [&](std::size_t family) { forecast_family(family); });
    if (task_.estimate == Estimate::load) report_.calibration = nodes_.calibrate(trial_pods(), spans_);
    for (const std::vector<Group>& groups : by_family_) {
      for (const Group& group : groups) store_pods(group);
    }
    store_backgrounds();
    report_.on_requests =
        static_cast<int>(pods_.size()) - report_.measured - report_.cautious - report_.given;
    if (quantiles_ > 0) report_.load_share = loads_ / quantiles_;
    warn_of_stale_series(warnings);
    warn_of_odd_samples(warnings);
    return std::move(report_);
  }

 private:
  Past past_from(std::span<const Witness> witnesses) const {
    return past_of(witnesses, task_.past, spans_.quantile);
  }

  SeriesForecast forecast_of(const Past& past, std::span<const int> pods) const {
    const auto flat = [&](double load, const char* method) {
      return SeriesForecast{{Trace(spans_.ahead, load)}, method};
    };
    if (task_.estimate == Estimate::mean) return flat(recent_mean(past.means, spans_.window), "mean");
    if (sufficiency(past.peaks, spans_) >= 1) return forecast_series(past, spans_);
    Amount request = 0;
    for (const int pod : pods) request = std::max(request, amount_of(pods_[pod].requests, resource_));
    return flat(cautious_load(past.peaks, spans_, static_cast<double>(request)), "cautious");
  }

  /// Samples families evenly, whatever their names, and always takes the first.
  bool on_trial(std::size_t family) const {
    const double golden_ratio = (1 + std::sqrt(5.0)) / 2;
    return std::fmod(static_cast<double>(family) * golden_ratio, 1) < trial_share_;
  }

  double trial_share() const {
    std::size_t pods = 0;
    for (std::size_t family = 0; family < task_.history.by_family.size(); ++family) {
      if (task_.history.by_family[family].empty()) continue;
      pods += std::min(task_.lineage.families()[family].pods.size(), most_trial_replicas);
    }
    return static_cast<double>(most_trial_pods) / static_cast<double>(std::max<std::size_t>(pods, 1));
  }

  void forecast_family(std::size_t index) {
    const Family& family = task_.lineage.families()[index];
    const std::vector<Witness>& witnesses = task_.history.by_family[index];
    if (witnesses.empty()) return;
    const auto add = [&](Group group, const Past& past) {
      group.forecast = forecast_of(past, group.pods);
      // The folds are most of a forecast's size, and only the trials read them.
      if (!on_trial(index)) std::ranges::fill(group.forecast.folds, Outlook{});
      by_family_[index].push_back(std::move(group));
    };
    Group rest{family.name, {}, pods_[family.pods[0]].workload.empty()};
    for (const int pod : family.pods) {
      if (forecast_.curve(pods_[pod], resource_) != nullptr) continue;
      if (family.pods.size() > 1 && keeps_identity(pods_[pod])) {
        const Past own = past_from(witnesses_of(witnesses, pod));
        if (sufficiency(own.peaks, spans_) >= 1) {
          add({pods_[pod].name, {pod}, true}, own);
          continue;
        }
      }
      rest.pods.push_back(pod);
    }
    if (rest.pods.empty()) return;
    const Past past = past_from(witnesses);
    if (std::ranges::any_of(past.peaks, known)) add(std::move(rest), past);
  }

  std::vector<TrialPod> trial_pods() const {
    const Timeline folds = task_.past.last(Spans::folds * spans_.ahead);
    std::vector<TrialPod> trial;
    for (std::size_t family = 0; family < by_family_.size(); ++family) {
      if (!on_trial(family)) continue;
      std::map<int, const Group*> group_of;
      std::vector<int> chosen;
      for (const Group& group : by_family_[family]) {
        for (const int pod : group.pods) {
          // No plan can put a DaemonSet's pods together.
          const bool apart = pods_[pod].node_bound && !chosen.empty();
          if (group.forecast.score.periods == 0 || apart || chosen.size() == most_trial_replicas) break;
          group_of[pod] = &group;
          chosen.push_back(pod);
        }
      }
      trace_replicas(chosen, task_.history.by_family[family], folds, [&](int pod, Trace& used) {
        trial.push_back({&pods_[pod], group_of[pod]->forecast.folds, std::move(used)});
      });
    }
    return trial;
  }

  /// Bytes round up to whole MiB, which keeps forecast.csv both readable and exact.
  std::vector<Amount> curve_of(const Trace& load) const {
    const double unit = counted_in_bytes(resource_) ? 1 << 20 : 1;
    std::vector<Amount> curve(task_.settings.periods);
    for (std::size_t period = 0; period < curve.size(); ++period) {
      const double amount = std::ceil(load[period] / unit * (1 - 1e-12)) * unit;
      curve[period] = static_cast<Amount>(std::min(amount, static_cast<double>(max_amount)));
    }
    return curve;
  }

  void record(const Group& group) {
    const SeriesForecast& forecast = group.forecast;
    report_.series.push_back({group.name, forecast.method, static_cast<int>(group.pods.size()),
                              forecast.score, forecast.flat_score});
    report_.score += forecast.score;
    report_.flat_score += forecast.flat_score;
  }

  void store_pods(const Group& group) {
    const Outlook& outlook = group.forecast.outlook;
    // Without a back-test of its own, nothing shows that a series is like those that the trials measured.
    const bool tested = group.forecast.score.periods > 0;
    const double coincidence = report_.calibration.coincidence;
    const Trace load = nodes_.load_of(outlook, tested ? coincidence : std::max(coincidence, 1.0));
    const std::vector<Amount> curve = curve_of(load);
    for (const int pod : group.pods) {
      auto& curves =
          group.by_pod ? forecast_.pods[pods_[pod].name] : forecast_.workloads[pods_[pod].workload];
      curves.try_emplace(resource_, curve);
    }
    const auto replicas = static_cast<int>(group.pods.size());
    (group.forecast.method == "cautious" ? report_.cautious : report_.measured) += replicas;
    loads_ += replicas * std::accumulate(load.begin(), load.end(), 0.0);
    quantiles_ += replicas * std::accumulate(outlook.peaks.begin(), outlook.peaks.end(), 0.0);
    record(group);
  }

  void store_backgrounds() {
    for (const auto& [node, series] :
         background_of(task_.snapshot, task_.lineage, task_.history, task_.past)) {
      Forecast::Curves& curves = forecast_.nodes[series.subject.name];
      if (curves.contains(resource_)) continue;
      const Group group{.name = series.subject.name,
                        .forecast = forecast_of(past_from({{Witness{&series}}}), {})};
      curves.emplace(resource_, curve_of(group.forecast.outlook.peaks));
      ++report_.nodes;
      record(group);
    }
  }

  void warn_of_stale_series(std::vector<std::string>& warnings) const {
    const Timestamp recent = task_.past.end() - std::max(seconds_per_day, task_.past.period);
    const auto stale = [&](const Witness& witness) { return witness.series->samples.back().time < recent; };
    std::vector<std::string_view> names;
    for (std::size_t family = 0; family < by_family_.size(); ++family) {
      const auto& witnesses = task_.history.by_family[family];
      if (witnesses.empty() || !std::ranges::all_of(witnesses, stale)) continue;
      names.push_back(task_.lineage.families()[family].name);
    }
    if (names.empty()) return;
    warnings.push_back(printable(
        fmt::format("the {} usage of \"{}\"{} ends before {}; what is older than {} is not used", resource_,
                    names[0], names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "",
                    describe_time(recent), describe_time(task_.past.start))));
  }

  /// One mistyped date moves the whole window, and a query in GiB reads as a few bytes.
  void warn_of_odd_samples(std::vector<std::string>& warnings) const {
    std::size_t all = 0;
    std::size_t used = 0;
    double largest = 0;
    for (const auto& witnesses : task_.history.by_family) {
      for (const Witness& witness : witnesses) {
        for (const UsageSample& sample : witness.series->samples) {
          ++all;
          used += sample.time >= task_.past.start ? 1 : 0;
          largest = std::max(largest, sample.amount);
        }
      }
    }
    if (used * 4 < all) {
      warnings.push_back(
          printable(fmt::format("only {} of {} samples of {} are used, as the rest are older than {}; check "
                                "the latest time in the usage",
                                used, all, resource_, describe_time(task_.past.start))));
    }
    if (resource_ == "memory" && largest > 0 && largest < 100'000) {
      throw InputError(
          fmt::format("no pod's memory usage is above {:g} bytes, so its unit must be wrong; give it as in "
                      "--usage memory_gib=FILE",
                      largest));
    }
  }

  const ForecastTask& task_;
  const std::vector<Pod>& pods_;
  const std::string& resource_;
  Spans spans_;
  TrialNodes nodes_;
  Forecast& forecast_;
  double trial_share_ = trial_share();
  std::vector<std::vector<Group>> by_family_;
  ResourceReport report_;
  double loads_ = 0;
  double quantiles_ = 0;
};

}  // namespace

ResourceReport forecast_resource(const ForecastTask& task, Forecast& forecast,
                                 std::vector<std::string>& warnings) {
  return ResourceForecaster(task, forecast).run(warnings);
}

}  // namespace stowage
