#include "sizing/advice.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/traits.hpp"
#include "sizing/container_rules.hpp"
#include "sizing/evidence.hpp"
#include "sizing/pod_rules.hpp"
#include "sizing/savings.hpp"

namespace stowage {
namespace {

Caution calibrate(const std::vector<WorkloadAdvice>& workloads, std::size_t resource,
                  const SizingPolicy& policy) {
  std::vector<const SizeEstimate*> estimates;
  for (const WorkloadAdvice& workload : workloads) {
    for (const ContainerAdvice& container : workload.containers) {
      if (container.role != Container::Role::init)
        estimates.push_back(&container.requests[resource].evidence);
    }
  }
  return caution_for(estimates, policy.risk[resource]);
}

void keep_to_top(std::vector<WorkloadAdvice>& workloads, int top) {
  for (WorkloadAdvice& workload : workloads) {
    if (top-- > 0 && workload.saving > 0) continue;
    workload.saving = 0;
    for (ContainerAdvice& container : workload.containers) {
      for (RequestAdvice& request : container.requests) request.hold(SizeVerdict::not_in_top, "");
    }
  }
}

/// The workloads with a request that is lowered although `doubtful` holds of it.
std::vector<std::string> lowered_despite(const SizingAdvice& advice, std::size_t resource,
                                         const std::function<bool(const RequestAdvice&)>& doubtful) {
  std::vector<std::string> names;
  for (const WorkloadAdvice& workload : advice.workloads) {
    const auto is_one = [&](const ContainerAdvice& container) {
      const RequestAdvice& request = container.requests[resource];
      return request.advised < request.today && doubtful(request);
    };
    if (std::ranges::any_of(workload.containers, is_one)) names.push_back(workload.name);
  }
  return names;
}

void warn_of_bold_cuts(const Snapshot& snapshot, const SizingPolicy& policy, SizingAdvice& advice) {
  const auto warn = [&](const std::vector<std::string>& names, std::string_view what,
                        std::string_view remedy) {
    if (!names.empty())
      advice.warnings.push_back(fmt::format("{}, for {}. {}", what, some_of(names), remedy));
  };
  const auto is_brief = [](const RequestAdvice& request) { return request.evidence.days < 6.5; };
  std::vector<std::string> brief = lowered_despite(advice, memory_place, is_brief);
  if (brief.empty()) brief = lowered_despite(advice, cpu_place, is_brief);
  warn(brief, "requests are lowered on under a week of usage, which shows no weekly peak",
       "--min-history 7d leaves those");
  const auto is_often_over = [&](const RequestAdvice& cpu) {
    return cpu.evidence.days_over.at(advice.caution[cpu_place].level) >
           2 * policy.risk[cpu_place] * cpu.evidence.days_tested;
  };
  warn(lowered_despite(advice, cpu_place, is_often_over),
       "cpu is lowered although its back-test was over more than twice as often as the risk",
       "A stricter --risk covers larger bursts");
  const auto is_under_peak = [](const RequestAdvice& memory) {
    return static_cast<double>(memory.advised) < memory.evidence.peak;
  };
  warn(lowered_despite(advice, memory_place, is_under_peak),
       "memory is lowered under a peak that was measured",
       traits_of(snapshot).has_namespaces
           ? "A pod that is over its request can be evicted from a full node: a stricter --risk covers rarer "
             "peaks"
           : "A VM cannot use more than its size: a stricter --risk covers rarer peaks");
}

void add_doubts(const Snapshot& snapshot, const SizingFacts& facts, const SizingPolicy& policy,
                SizingAdvice& advice) {
  warn_of_bold_cuts(snapshot, policy, advice);
  for (std::size_t at = 0; at < sized_resources.size(); ++at) {
    if (advice.caution[at].over <= policy.risk[at]) continue;
    advice.warnings.push_back(fmt::format(
        "{} usage keeps jumping past its history: in the back-test it was over {:.1f}% of the "
        "{}, against a risk of {:g}%",
        sized_resources[at], 100 * advice.caution[at].over, risk_bases[at], 100 * policy.risk[at]));
  }
  if (traits_of(snapshot).has_namespaces && !facts.lists_ranges &&
      std::ranges::any_of(advice.workloads, &WorkloadAdvice::changes)) {
    advice.warnings.emplace_back(
        "the snapshot lists no LimitRange, and one could refuse the advised sizes. If the cluster has any, "
        "add them: "
        "kubectl get limitranges -A -o json");
  }
}

}  // namespace

void RequestAdvice::hold(SizeVerdict why, std::string detail) {
  if (!changes()) return;
  advised = today;
  limit = today_limit;
  verdict = why;
  note = std::move(detail);
}

PodSizes WorkloadAdvice::advised() const {
  PodSizes sizes = today;
  for (std::size_t at = 0; at < containers.size(); ++at) {
    for (std::size_t resource = 0; resource < sized_resources.size(); ++resource) {
      const RequestAdvice& request = containers[at].requests[resource];
      if (!request.changes()) continue;
      sizes.containers[at].requests[sized_resources[resource]] = request.advised;
      if (request.limit > 0) sizes.containers[at].limits[sized_resources[resource]] = request.limit;
    }
  }
  return sizes;
}

bool WorkloadAdvice::changes() const { return std::ranges::any_of(containers, &ContainerAdvice::changes); }

Resources requests_of(const PodSizes& pod) {
  Resources requests;
  for (const char* resource : sized_resources)
    requests[resource] = pod.total(&Container::requests, resource) + amount_of(pod.overhead, resource);
  return requests;
}

SizingAdvice advise_sizes(const Snapshot& snapshot, const Settings& settings, const Usage& usage,
                          const SizingFacts& facts, const SizingPolicy& policy) {
  SizingAdvice advice;
  std::vector<WorkloadAdvice>& workloads = advice.workloads;
  gather_evidence(snapshot, usage, facts, policy, advice);
  for (std::size_t at = 0; at < sized_resources.size(); ++at)
    advice.caution[at] = calibrate(workloads, at, policy);
  PodRules pod_rules(snapshot, settings.limits, facts, policy);
  for (WorkloadAdvice& workload : workloads) {
    size_containers(workload, ranges_in(facts, snapshot.pods[workload.pods.front()].space), advice.caution,
                    policy);
    pod_rules.apply(workload);
  }
  estimate_savings(snapshot, settings, workloads);
  if (policy.top) keep_to_top(workloads, *policy.top);
  add_doubts(snapshot, facts, policy, advice);
  return advice;
}

}  // namespace stowage
