#include "sizing/evidence.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "cluster/traits.hpp"
#include "cluster/usage_span.hpp"

namespace stowage {
namespace {

/// In thousandths of a container's scheduling periods. The usual alert on throttling fires at this share too.
constexpr double heavy_throttling = 250;

/// Series of containers, by family and then by the container's name.
using ByContainer = std::vector<std::map<std::string, std::vector<Witness>, std::less<>>>;

ByContainer by_container(const Lineage& lineage, const std::vector<ContainerSeries>& all,
                         std::string_view resource) {
  using Found = Lineage::Match::Kind;
  ByContainer families(lineage.families().size());
  for (const auto& [container, series] : all) {
    if (series.resource != resource || series.samples.empty()) continue;
    const auto [kind, index] = lineage.find(series.subject);
    if (kind != Found::pod && kind != Found::former_pod && kind != Found::family) continue;
    const int family = kind == Found::pod ? lineage.family_of(index) : index;
    const bool is_sum = kind == Found::family && series.subject.kind == Subject::Kind::replicas;
    families[family][container].push_back(
        {.series = &series,
         .scale = is_sum ? 1.0 / static_cast<double>(lineage.families()[family].pods.size()) : 1});
  }
  return families;
}

std::span<const Witness> series_of(const ByContainer& all, int family, const std::string& container) {
  const auto found = all[family].find(container);
  return found == all[family].end() ? std::span<const Witness>() : found->second;
}

class Evidence {
 public:
  Evidence(const Snapshot& snapshot, const Usage& usage, const SizingFacts& facts,
           std::vector<std::string>& warnings)
      : snapshot_(snapshot),
        facts_(facts),
        lineage_(snapshot),
        histories_(attach(snapshot, lineage_, usage, warnings)),
        usage_{by_container(lineage_, facts.usage, "cpu"), by_container(lineage_, facts.usage, "memory")},
        oom_kills_(by_container(lineage_, facts.oom_kills, "memory")),
        throttling_(by_container(lineage_, facts.throttling, "cpu")) {
    const UsageSpan span = span_of(usage).value_or(UsageSpan{.last = snapshot.time});
    end_ = span.last + std::max<std::int64_t>(span.step, 1);
    if (snapshot.time - end_ > seconds_per_day)
      warnings.push_back(
          fmt::format("the usage ends at {}, more than a day before the snapshot", describe_time(span.last)));
    if (span.step > 900)
      warnings.push_back(fmt::format("the usage has a sample every {} minutes, so shorter peaks are not seen",
                                     span.step / 60));
  }

  /// A family's pods share a spec. VMs have none, so each is sized alone.
  std::vector<WorkloadAdvice> workloads() const {
    std::vector<WorkloadAdvice> all;
    for (const Family& family : lineage_.families()) {
      WorkloadAdvice shared{.name = family.name};
      for (const int at : family.pods) {
        const Pod& pod = snapshot_.pods[at];
        if (pod.terminating()) continue;
        if (!traits_of(snapshot_).has_namespaces) {
          all.push_back({pod.name, {at}, {{{.name = pod.name, .requests = pod.requests}}}});
          continue;
        }
        const PodSizes& sizes = facts_.pods.at(pod.name);
        if (shared.pods.empty()) shared.today = sizes;
        shared.today.sized_by_vpa |= sizes.sized_by_vpa;
        if (sizes.resizing || sizes.containers != shared.today.containers)
          shared.difference = "its pods are not all of one size";
        shared.pods.push_back(at);
      }
      if (shared.pods.empty()) continue;
      compare_with_template(shared);
      all.push_back(std::move(shared));
    }
    return all;
  }

  void measure(WorkloadAdvice& workload, const SizingPolicy& policy) const {
    const int family = lineage_.family_of(workload.pods.front());
    const auto runs = [](const Container& each) { return each.role != Container::Role::init; };
    const bool has_one = std::ranges::count_if(workload.today.containers, runs) == 1;
    for (const Container& container : workload.today.containers) {
      ContainerAdvice& advice =
          workload.containers.emplace_back(ContainerAdvice{container.name, container.role});
      BySizedResource<std::span<const Witness>> replicas;
      for (std::size_t at = 0; at < sized_resources.size(); ++at) {
        const char* resource = sized_resources[at];
        RequestAdvice& request = advice.requests[at];
        request.today = request.advised = amount_of(container.requests, resource);
        request.today_limit = request.limit = amount_of(container.limits, resource);
        replicas[at] = series_of(usage_[at], family, container.name);
        if (replicas[at].empty() && runs(container) && (has_one || usage_[at][family].empty())) {
          const std::span<const Witness> wholes = of_whole_pods(workload, family, resource);
          if (has_one) replicas[at] = wholes;
          if (!has_one && !wholes.empty()) request.verdict = SizeVerdict::not_by_container;
        }
        request.evidence = estimate_size(replicas[at], {resource, request.today, end_, policy.risk[at]});
      }
      note_throttling(series_of(throttling_, family, container.name), replicas[cpu_place], advice);
      note_oom_kills(series_of(oom_kills_, family, container.name), advice);
    }
  }

 private:
  /// A patch changes the template, which may be ahead of the pods. What it leaves unsaid may come from a
  /// LimitRange.
  void compare_with_template(WorkloadAdvice& workload) const {
    auto known = facts_.templates.find(workload.name);
    if (known == facts_.templates.end())
      known = facts_.templates.find(snapshot_.pods[workload.pods.front()].workload);
    if (known == facts_.templates.end()) return;
    workload.made_from = &known->second;
    for (const Container& next : known->second.containers) {
      const auto now = std::ranges::find(workload.today.containers, next.name, &Container::name);
      if (now == workload.today.containers.end() || !std::ranges::includes(now->requests, next.requests) ||
          !std::ranges::includes(now->limits, next.limits))
        workload.difference =
            fmt::format("its template has other sizes for {} than its pods have", next.name);
    }
  }

  std::span<const Witness> of_whole_pods(const WorkloadAdvice& workload, int family,
                                         std::string_view resource) const {
    const auto history = std::ranges::find(histories_, resource, &History::resource);
    if (history == histories_.end()) return {};
    const std::span<const Witness> all = history->by_family[family];
    if (traits_of(snapshot_).has_namespaces) return all;
    const std::span<const Witness> own = witnesses_of(all, workload.pods.front());
    return own.empty() ? witnesses_of(all, Witness::no_pod) : own;
  }

  Timestamp start() const { return end_ - sizing_days * seconds_per_day; }

  void note_throttling(std::span<const Witness> throttling, std::span<const Witness> cpu,
                       ContainerAdvice& advice) const {
    double heavy = 0;
    double samples = 0;
    for (const Witness& each : throttling) {
      for (const UsageSample& sample : samples_between(*each.series, start(), end_))
        heavy += sample.amount >= heavy_throttling ? 1 : 0;
    }
    for (const Witness& each : cpu)
      samples += static_cast<double>(samples_between(*each.series, start(), end_).size());
    advice.throttled = samples > 0 ? std::min(1.0, heavy / samples) : 0;
  }

  void note_oom_kills(std::span<const Witness> kills, ContainerAdvice& advice) const {
    for (const Witness& each : kills) {
      for (const auto& [time, limit] : each.series->samples) {
        const Timestamp when = time == 0 ? snapshot_.time : time;
        if (when < start()) continue;
        advice.oom_killed = std::max(advice.oom_killed.value_or(0), when);
        advice.oom_size =
            std::max(advice.oom_size, limit > 0 ? limit : advice.requests[memory_place].evidence.peak);
        advice.oom_size_is_a_guess |= limit == 0;
      }
    }
  }

  const Snapshot& snapshot_;
  const SizingFacts& facts_;
  Lineage lineage_;
  std::vector<History> histories_;
  BySizedResource<ByContainer> usage_;
  ByContainer oom_kills_;
  ByContainer throttling_;
  Timestamp end_ = 0;
};

bool has_evidence(const ContainerAdvice& container) {
  return container.has_usage() || container.oom_killed ||
         std::ranges::count(container.requests, SizeVerdict::not_by_container, &RequestAdvice::verdict) > 0;
}

}  // namespace

void gather_evidence(const Snapshot& snapshot, const Usage& usage, const SizingFacts& facts,
                     const SizingPolicy& policy, SizingAdvice& advice) {
  const Evidence evidence(snapshot, usage, facts, advice.warnings);
  advice.workloads = evidence.workloads();
  for_each_in_parallel(advice.workloads.size(),
                       [&](std::size_t at) { evidence.measure(advice.workloads[at], policy); });
  advice.unmeasured = static_cast<int>(std::erase_if(advice.workloads, [](const WorkloadAdvice& workload) {
    return std::ranges::none_of(workload.containers, has_evidence);
  }));
}

}  // namespace stowage
