#include "service/loop/replica_history.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cluster/family.hpp"

namespace stowage::service {
namespace {

using Changes = ReplicaHistory::Changes;

constexpr std::int64_t seconds_an_hour = 3600;
constexpr std::int64_t hours_a_day = 24;
constexpr std::int64_t hours_a_week = 7 * hours_a_day;

std::int64_t hour_of(Time time) { return static_cast<std::int64_t>(time.count()) / seconds_an_hour; }

struct FamilyCount {
  int replicas = 0;  ///< Of its largest ReplicaSet, so that a rollout's surge does not count.
  int pods = 0;
  double size = 0;
};

std::map<std::string, FamilyCount> count_families(const Snapshot& snapshot) {
  std::map<std::string_view, std::pair<int, const Pod*>> workloads;
  for (const Pod& pod : snapshot.pods) {
    if (pod.node_bound || pod.terminating() || pod.workload.empty() || pod.controller == Controller::job ||
        pod.runs_once)
      continue;
    auto& [count, example] = workloads[pod.workload];
    ++count;
    example = &pod;
  }
  std::map<std::string, FamilyCount> counts;
  for (const auto& [workload, pods] : workloads) {
    FamilyCount& family = counts[family_of(*pods.second)];
    family = {std::max(family.replicas, pods.first), family.pods + pods.first, size_of(*pods.second)};
  }
  return counts;
}

/// None before the first record.
std::optional<int> replicas_in(const Changes& changes, std::int64_t hour) {
  const auto later = std::ranges::upper_bound(changes, hour, {}, &Changes::value_type::first);
  return later == changes.begin() ? std::nullopt : std::optional(std::prev(later)->second);
}

bool has_grown(const Changes& changes) {
  return !std::ranges::is_sorted(changes, std::greater(), &Changes::value_type::second);
}

/// "shop/web-5d9" of "shop/web-5d9-x2".
std::string_view stem_of(std::string_view name) { return name.substr(0, name.rfind('-')); }

/// By the name that a pod's was generated from: at each time, how many such pods there were.
using PodCounts = std::map<std::string_view, std::map<Timestamp, int>>;

PodCounts count_measured_pods(const Usage& usage) {
  PodCounts counts;
  for (const Series& series : usage) {
    if (series.resource != "cpu" || series.subject.kind > Subject::Kind::pod) continue;
    std::map<Timestamp, int>& pods = counts[stem_of(series.subject.name)];
    for (const UsageSample& sample : series.samples) ++pods[sample.time];
  }
  return counts;
}

}  // namespace

double size_of(const Pod& pod) {
  static const PerResource<double> usual = Settings{}.prices;
  double size = 0;
  for (const auto& [resource, amount] : pod.requests)
    size += usual.of(kind_of(resource), 0) * in_natural_units(resource, static_cast<double>(amount));
  return size;
}

void ReplicaHistory::record(const Snapshot& snapshot, Time now) {
  const std::int64_t hour = std::max(hour_of(now), last_hour);
  const bool is_new_hour = hour > std::exchange(last_hour, hour);
  hours_seen |= 1U << hour % hours_a_day;
  const std::map<std::string, FamilyCount> counts = count_families(snapshot);
  for (const auto& [name, count] : counts) families.try_emplace(name);
  for (auto& [name, changes] : families) {
    const auto count = counts.find(name);
    const int replicas = count == counts.end() ? 0 : count->second.replicas;
    const int before = changes.empty() ? 0 : changes.back().second;
    if (replicas == before || (replicas < before && !is_new_hour)) continue;
    if (!changes.empty() && changes.back().first == hour) changes.pop_back();
    changes.emplace_back(hour, replicas);
  }
  for (auto& [name, changes] : families) {
    while (changes.size() > 1 && changes[1].first <= hour - hours_a_week) changes.erase(changes.begin());
  }
  std::erase_if(families, [&](const auto& each) {
    return each.second.back().second == 0 && each.second.back().first <= hour - hours_a_day;
  });
}

void ReplicaHistory::learn_from(const Usage& usage, const Snapshot& snapshot) {
  const std::map<std::string, FamilyCount> known = count_families(snapshot);
  std::map<std::string, std::map<std::int64_t, int>> hours;
  for (const auto& [stem, counts] : count_measured_pods(usage)) {
    const std::size_t slash = stem.find('/');
    if (slash == std::string_view::npos) continue;
    std::string family = std::string(stem).replace(slash, 1, "/StatefulSet/");
    if (!known.contains(family))
      family = std::string(stem_of(stem)).insert(std::min(slash, stem_of(stem).size()), "/Deployment");
    if (!known.contains(family)) continue;
    for (const auto& [time, pods] : counts) {
      int& most = hours[family][time / seconds_an_hour];
      most = std::max(most, pods);
    }
  }
  for (const auto& [family, counts] : hours) {
    Changes& changes = families[family];
    Changes earlier;
    for (const auto& [hour, pods] : counts) {
      if ((changes.empty() || hour < changes.front().first) &&
          (earlier.empty() || earlier.back().second != pods))
        earlier.emplace_back(hour, pods);
    }
    changes.insert(changes.begin(), earlier.begin(), earlier.end());
    for (const auto& [hour, pods] : counts)
      hours_seen |= 1U << (hour % hours_a_day + hours_a_day) % hours_a_day;
  }
}

Peak ReplicaHistory::peak(const Snapshot& snapshot, Time now, Seconds ahead) const {
  if (ahead <= Seconds(0)) return {};
  std::vector<Peak> hours(static_cast<std::size_t>(std::ceil(ahead.count() / seconds_an_hour)) + 1);
  std::vector<double> growths(hours.size());
  for (const auto& [name, count] : count_families(snapshot)) {
    const auto found = families.find(name);
    if (found == families.end() || (found->second.size() == 1 && found->second[0].second == count.pods))
      continue;
    const Changes& changes = found->second;
    const bool is_cyclic = has_grown(changes);
    for (std::size_t at = 0; at < hours.size(); ++at) {
      const std::int64_t hour = hour_of(now) + static_cast<std::int64_t>(at);
      int expected = replicas_in(changes, hour - hours_a_day).value_or(count.pods);
      if (is_cyclic) expected = std::max(expected, replicas_in(changes, hour - hours_a_week).value_or(0));
      const int more = expected - count.pods;
      growths[at] += more * count.size;
      if (more <= 0) continue;
      hours[at].replicas[name] = expected;
      hours[at].more += more;
      hours[at].size += more * count.size;
    }
  }
  // Families peak at different hours, so the sum of their peaks would be room that is never needed.
  const auto busiest = std::ranges::max_element(growths) - growths.begin();
  hours[busiest].time = Time((hour_of(now) + busiest) * seconds_an_hour);
  return std::move(hours[busiest]);
}

}  // namespace stowage::service
