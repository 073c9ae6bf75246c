#include "statistics/forecast/replay.hpp"

#include <algorithm>

#include "statistics/forecast/background.hpp"
#include "statistics/forecast/score.hpp"

namespace stowage {

UsageReplay::UsageReplay(const Snapshot& snapshot, const Usage& usage, const Timeline& timeline)
    : snapshot_(snapshot), timeline_(timeline), lineage_(snapshot) {
  std::vector<std::string> as_the_forecast_warns;
  histories_ = attach(snapshot, lineage_, usage, as_the_forecast_warns);
  for (const History& history : histories_) {
    backgrounds_.push_back(background_of(snapshot, lineage_, history, timeline));
  }
}

void UsageReplay::for_each_pod(const History& history,
                               const std::function<void(int pod, Trace&)>& visit) const {
  for (std::size_t family = 0; family < history.by_family.size(); ++family) {
    trace_replicas(lineage_.families()[family].pods, history.by_family[family], timeline_, visit);
  }
}

std::vector<Trace> UsageReplay::usage_by_node(std::size_t resource, const std::vector<int>& node_of) const {
  const History& history = histories_[resource];
  std::vector<Trace> totals(snapshot_.nodes.size(), Trace(timeline_.size()));
  for (const auto& [node, series] : backgrounds_[resource]) trace_series(series, 1, timeline_, totals[node]);
  for_each_pod(history, [&](int pod, const Trace& used) {
    if (node_of[pod] < 0) return;
    const auto request = static_cast<double>(amount_of(snapshot_.pods[pod].requests, history.resource));
    Trace& total = totals[node_of[pod]];
    for (std::size_t slot = 0; slot < total.size(); ++slot)
      total[slot] += known(used[slot]) ? used[slot] : request;
  });
  return totals;
}

Overloads UsageReplay::overloads(const std::vector<int>& node_of, const std::vector<bool>& kept) const {
  Overloads result{.node_periods = std::ranges::count(kept, true) * timeline_.periods};
  std::vector<bool> over(kept.size() * timeline_.periods);
  for (std::size_t resource = 0; resource < histories_.size(); ++resource) {
    const std::string& name = histories_[resource].resource;
    const std::vector<Trace> totals = usage_by_node(resource, node_of);
    std::int64_t& count = result.over_by_resource[name];
    for (std::size_t node = 0; node < kept.size(); ++node) {
      const auto capacity = static_cast<double>(amount_of(snapshot_.nodes[node].allocatable, name));
      for (int period = 0; kept[node] && period < timeline_.periods; ++period) {
        const double peak =
            std::ranges::max(std::span(totals[node]).subspan(period * timeline_.slots, timeline_.slots));
        if (capacity > 0) result.worst = std::max(result.worst, peak / capacity);
        if (Score::covers(capacity, peak)) continue;
        ++count;
        over[node * timeline_.periods + period] = true;
      }
    }
  }
  result.over = std::ranges::count(over, true);
  return result;
}

double UsageReplay::unmeasured_share() const {
  double slots = 0;
  double measured = 0;
  for (const History& history : histories_) {
    for_each_pod(history, [&](int /*pod*/, const Trace& used) {
      slots += static_cast<double>(used.size());
      measured += static_cast<double>(std::ranges::count_if(used, known));
    });
  }
  return slots == 0 ? 1 : 1 - measured / slots;
}

}  // namespace stowage
