// Forecasts and plans on the Bitbrains trace, each beside its baselines, as Markdown.
//
//     forecasts FOLDER [EVALUATIONS]
//
// FOLDER is a CSV cluster with 14 days of usage-*.csv. EVALUATIONS shortens the searches.

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>

#include <fmt/format.h>

#include "cluster/usage_span.hpp"
#include "formats/config/config.hpp"
#include "formats/snapshot_reader.hpp"
#include "formats/usage/usage_reader.hpp"
#include "optimizer/backtest.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

constexpr int hour = 3600;
constexpr int day = 24;
constexpr int week = 7 * day;
constexpr int hours = 2 * week;
constexpr double quantile = 0.95;

constexpr std::array<std::string_view, 4> contenders = {"The same hour yesterday",
                                                        "That hour's maximum over 7 days",
                                                        "One flat 95% quantile of 7 days", "Stowage"};

/// Gaps are filled from the previous value, and count as 0 before the first. Stowage is not given them
/// filled.
std::vector<double> hourly_peaks(const Series& series, const UsageSpan& span) {
  std::vector<double> peaks(hours);
  auto next = series.samples.begin();
  double value = 0;
  for (Timestamp time = span.first; time < span.first + hours * hour; time += span.step) {
    for (; next != series.samples.end() && next->time <= time; ++next) value = next->amount;
    double& peak = peaks[(time - span.first) / hour];
    peak = std::max(peak, value);
  }
  return peaks;
}

/// Interpolated between the two nearest ranks.
double flat_quantile(std::span<const double> peaks) {
  std::vector<double> sorted(peaks.begin(), peaks.end());
  std::ranges::sort(sorted);
  const double rank = quantile * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[below + 1], rank - static_cast<double>(below));
}

using Scores = std::array<Score, contenders.size()>;

void score_day(Scores& scores, std::span<const double> peaks, int now, const std::vector<Amount>* ours,
               Amount request) {
  const double flat = flat_quantile(peaks.subspan(now - week, week));
  for (int at = now; at < now + day; ++at) {
    double highest = 0;
    for (int before = at - week; before < now; before += day) highest = std::max(highest, peaks[before]);
    const auto load = static_cast<double>(ours != nullptr ? (*ours)[at - now] : request);
    const std::array forecasts = {peaks[at - day], highest, flat, load};
    for (std::size_t i = 0; i < forecasts.size(); ++i) scores[i].add(peaks[at], forecasts[i], quantile);
  }
}

void print_forecasts(const Snapshot& cluster, const Usage& usage, const UsageSpan& span) {
  std::map<std::string, Scores> scores;
  for (int now = week; now < hours; now += day) {
    Snapshot snapshot = cluster;
    forecast_usage(snapshot, usage_before(usage, span.first + now * hour), {}, Estimate::quantile);
    for (const Series& series : usage) {
      const Pod& pod = snapshot.pods[snapshot.find_pod(series.subject.name).value()];
      score_day(scores[series.resource], hourly_peaks(series, span), now,
                snapshot.forecast.curve(pod, series.resource), amount_of(pod.requests, series.resource));
    }
  }
  fmt::print(
      "The 95% quantile of each VM's hourly peak, a day ahead, for each of days 8 to 14: mean pinball loss, "
      "its\n"
      "change from the flat quantile's, and the share of hours covered.\n\n"
      "| Method | cpu (millicores) | Change | Covered | memory (MiB) | Change | Covered |\n"
      "|---|---|---|---|---|---|---|\n");
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    fmt::print("| {} |", contenders[i]);
    for (const auto& [resource, unit] : {std::pair("cpu", 1), std::pair("memory", 1 << 20)}) {
      const Scores& all = scores.at(resource);
      fmt::print(" {:.1f} | {:+.1f}% | {:.1f}% |", all[i].loss() / unit,
                 100 * (all[i].loss() / all[2].loss() - 1), 100 * all[i].coverage());
    }
    fmt::print("\n");
  }
}

void print_plans(const Snapshot& cluster, const Usage& usage, const UsageSpan& span, int evaluations) {
  Settings settings{.allow = {{Hold::sole_replica}}, .search = {.evaluations = evaluations}};
  settings.limits.overcommit.cpu = 8;
  settings.limits.overcommit.memory = 4;
  const auto strategies = strategies_of(settings);
  const Backtest result = backtest(cluster, usage, settings,
                                   {.cut = span.first + week * hour,
                                    .choices = {strategies.at("cheapest"), parse_weights(price_and_hot_spots),
                                                strategies.at("balanced")}});

  fmt::print(
      "\nPlans made once on days 1 to 7, with `--allow sole-replica`, cpu overcommitted 8 times and memory "
      "4, and\n"
      "replayed on days 8 to 14. A kept node's hour is over capacity when any of its 5-minute samples is.\n\n"
      "| Plan | Price | Of today's | Nodes | Moves | Node-hours over capacity | Share |\n"
      "|---|---|---|---|---|---|---|\n");
  const double today = result.nothing.plan.objectives[Objective::resource];
  const auto print = [&](std::string_view name, const ReplayedPlan& replayed) {
    const auto& [plan, overloads] = replayed;
    const double price = plan.objectives[Objective::resource];
    fmt::print("| {} | {:.2f} | {:.1f}% | {} | {} | {} of {} | {:.2f}% |\n", name, price, 100 * price / today,
               plan.nodes, plan.moves, overloads.over, overloads.node_periods, 100 * overloads.share());
  };
  print("Do nothing", result.nothing);
  print("Packed by mean usage", result.by_mean);
  print("Stowage, `cheapest`", result.chosen[0]);
  print(fmt::format("Stowage, `{}`", price_and_hot_spots), result.chosen[1]);
  print("Stowage, `balanced`", result.chosen[2]);
}

void run(const std::filesystem::path& folder, int evaluations) {
  LoadedSnapshot loaded = read_snapshot({&folder, 1});
  const Usage usage = read_usage(find_usage_files({&folder, 1}, {}), loaded.warnings);
  const auto span = span_of(usage);
  if (!span || span->step == 0 || span->last + span->step - span->first < hours * hour) {
    throw std::runtime_error("the folder has less than 14 days of usage");
  }
  print_forecasts(loaded.snapshot, usage, *span);
  print_plans(loaded.snapshot, usage, *span, evaluations);
  fmt::print(
      "\nData: GWA-T-12, provided by Bitbrains IT Services (Shen, van Beek and Iosup, CCGrid 2015; Grid "
      "Workloads\n"
      "Archive). The hosts, prices and starting placement are invented.\n");
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) {
  try {
    if (argc != 2 && argc != 3) throw std::runtime_error("usage: forecasts FOLDER [EVALUATIONS]");
    stowage::run(argv[1], argc == 3 ? std::stoi(argv[2]) : 0);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "forecasts: %s\n", error.what());
    return 2;
  }
}
