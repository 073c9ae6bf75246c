#include "optimizer/backtest.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/usage_span.hpp"
#include "optimizer/choose.hpp"
#include "planner/steps/step.hpp"

namespace stowage {
namespace {

constexpr int most_slots = 60;

/// Keeps the replay's sums, one for each node and slot, within 4 GiB.
constexpr std::int64_t most_node_slots = std::int64_t{1} << 29;

Timeline replayed_timeline(const Snapshot& snapshot, const Usage& usage, const ForecastSettings& settings,
                           const BacktestOptions& options) {
  const auto span = span_of(usage);
  if (!span) throw InputError("there is no usage to replay; give it with --usage");
  const std::int64_t period = settings.period();
  const Timestamp end = span->last + std::clamp<std::int64_t>(span->step, 1, period);
  const Timestamp cut = options.cut.value_or(end - period * settings.periods);
  if (cut <= span->first || cut > span->last) {
    throw InputError(fmt::format("the usage runs from {} to {}, so a cut at {} leaves nothing to {}",
                                 describe_time(span->first), describe_time(span->last), describe_time(cut),
                                 cut > span->last ? "replay" : "plan on"));
  }
  const std::int64_t seconds = std::min(span->last + 1 - cut, options.duration.value_or(end - cut));
  const std::int64_t periods = (seconds + period - 1) / period;
  Timeline timeline = Timeline{cut, period}.sliced(span->step, most_slots);
  if (periods * timeline.slots * std::max<std::int64_t>(std::ssize(snapshot.nodes), 1) > most_node_slots) {
    throw InputError(fmt::format("{} periods are too many to replay on this cluster; replay fewer", periods));
  }
  timeline.periods = static_cast<int>(periods);
  return timeline;
}

ReplayedPlan replay_plan(const UsageReplay& replay, const Run& run, int id) {
  Positions end{std::vector<NodeId>(run.roster.pods.size()), std::vector<bool>(run.roster.nodes.size())};
  std::ranges::transform(run.roster.pods, end.node_of.begin(), &Roster::Entry::node);
  steps_of(run.steps[id], end);
  std::vector<bool> kept = end.released;
  kept.flip();
  return {run.summary.plans[id], replay.overloads(end.node_of, kept)};
}

}  // namespace

Backtest backtest(Snapshot snapshot, const Usage& usage, const Settings& settings,
                  const BacktestOptions& options, const RunControl& control) {
  Backtest result{.replayed = replayed_timeline(snapshot, usage, settings.forecast, options)};
  const std::string cut = describe_time(result.replayed.start);
  const Usage history = usage_before(usage, result.replayed.start);
  const bool had_forecast = !std::exchange(snapshot.forecast, {}).empty();

  // Usage can be replayed only on nodes that had some, so here a catalog gives prices and nothing else.
  snapshot.catalog.clear();

  result.forecast = forecast_usage(snapshot, history, settings);
  auto& warnings = result.forecast.warnings;
  if (had_forecast)
    warnings.emplace_back("the given forecast is left out, as it may know what followed the cut");
  if (control.warn) std::ranges::for_each(warnings, control.warn);
  if (snapshot.forecast.empty())
    throw InputError(fmt::format("no usage before {} is about this cluster", cut));
  const UsageReplay replay(snapshot, usage, result.replayed);
  result.unmeasured_share = replay.unmeasured_share();
  if (result.unmeasured_share == 1) throw InputError(fmt::format("no pod has usage after {}", cut));
  if (result.unmeasured_share > 0.2 && control.warn) {
    control.warn(fmt::format("{:.0f}% of the replay has no usage, so the shares over capacity say little",
                             100 * result.unmeasured_share));
  }

  RunControl first = control;
  if (first.deadline) *first.deadline -= (*first.deadline - std::chrono::steady_clock::now()) / 2;
  const Run run = optimize(snapshot, settings, first);
  result.relative_prices = run.summary.relative_prices;
  result.nothing = replay_plan(replay, run, 0);
  for (const auto& choice : options.choices) {
    const auto* weights = std::get_if<Objectives>(&choice);
    const int id = weights != nullptr ? choose(run.summary, *weights)
                                      : choose_by(run.summary, std::get<std::string>(choice));
    result.chosen.push_back(replay_plan(replay, run, id));
  }

  snapshot.forecast = {};
  forecast_usage(snapshot, history, settings, Estimate::mean);
  const Run by_mean = optimize(snapshot, settings, control);
  // The front follows "do nothing", cheapest first.
  result.by_mean = replay_plan(replay, by_mean, by_mean.steps.size() > 1 ? 1 : 0);
  return result;
}

}  // namespace stowage
