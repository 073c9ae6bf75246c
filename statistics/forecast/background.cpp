#include "statistics/forecast/background.hpp"

#include <algorithm>

#include "statistics/forecast/series_forecast.hpp"

namespace stowage {

std::map<int, Series> background_of(const Snapshot& snapshot, const Lineage& lineage, const History& history,
                                    const Timeline& timeline) {
  std::map<int, Trace> rest;
  for (int node = 0; node < std::ssize(history.by_node); ++node) {
    for (const Series* series : history.by_node[node]) {
      trace_series(*series, 1, timeline, rest.try_emplace(node, timeline.size(), unknown).first->second);
    }
  }
  if (rest.empty()) return {};

  const auto node_of = [&](int pod) { return snapshot.find_node(snapshot.pods[pod].node).value_or(-1); };
  for (int family = 0; family < std::ssize(lineage.families()); ++family) {
    std::vector<int> pods = lineage.families()[family].pods;
    std::erase_if(pods, [&](int pod) { return !rest.contains(node_of(pod)); });
    trace_replicas(pods, history.by_family[family], timeline, [&](int pod, const Trace& used) {
      const double mean = recent_mean(used, timeline.size());
      const auto request = static_cast<double>(amount_of(snapshot.pods[pod].requests, history.resource));
      const double otherwise = known(mean) ? mean : request;
      Trace& node = rest[node_of(pod)];
      for (int slot = 0; slot < timeline.size(); ++slot)
        node[slot] -= known(used[slot]) ? used[slot] : otherwise;
    });
  }

  std::map<int, Series> backgrounds;
  for (auto& [node, trace] : rest) {
    Series series{{Subject::Kind::node, snapshot.nodes[node].name}, history.resource};
    for (int slot = 0; slot < timeline.size(); ++slot) {
      const Timestamp time = timeline.start + (slot * timeline.period + timeline.slots - 1) / timeline.slots;
      if (known(trace[slot])) series.samples.push_back({time, std::max(0.0, trace[slot])});
    }
    trace = Trace();
    if (!series.samples.empty()) backgrounds.emplace(node, std::move(series));
  }
  return backgrounds;
}

}  // namespace stowage
