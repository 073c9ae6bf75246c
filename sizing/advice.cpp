#include "sizing/advice.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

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

void add_doubts(const Snapshot& snapshot, const SizingFacts& facts, const SizingPolicy& policy,
                SizingAdvice& advice) {
  double shortest = sizing_days;
  for (const WorkloadAdvice& workload : advice.workloads) {
    for (const ContainerAdvice& container : workload.containers) {
      for (const RequestAdvice& request : container.requests) {
        if (request.advised < request.today) shortest = std::min(shortest, request.evidence.days);
      }
    }
  }
  if (shortest < 6.5) {
    advice.warnings.push_back(
        fmt::format("some requests are lowered on {:.1f} days of usage, which shows no weekly peak; "
                    "--min-history 7d leaves those",
                    shortest));
  }
  for (std::size_t at = 0; at < sized_resources.size(); ++at) {
    if (advice.caution[at].over <= policy.risk[at]) continue;
    advice.warnings.push_back(
        fmt::format("{} usage keeps jumping past its history: in the back-test it was over {:.1f}% of the "
                    "{}, against a risk of {:g}%",
                    sized_resources[at], 100 * advice.caution[at].over, at == 0 ? "time" : "days",
                    100 * policy.risk[at]));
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

Amount RequestAdvice::limit() const {
  if (today_limit == 0 || !changes() || advised < today_limit) return today_limit;
  if (today_limit == today) return advised;
  const double ratio = today > 0 ? static_cast<double>(today_limit) / static_cast<double>(today) : 2;
  // Large amounts are bytes, which people write as whole MiB.
  const double unit = advised >= 1 << 22 ? 1 << 20 : 1;
  return static_cast<Amount>(
      std::min<double>(unit * std::ceil(ratio * static_cast<double>(advised) / unit), max_amount));
}

void RequestAdvice::hold(SizeVerdict why, std::string detail) {
  if (!changes()) return;
  advised = today;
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
      if (request.limit() > 0) sizes.containers[at].limits[sized_resources[resource]] = request.limit();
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
  PodRules pod_rules(snapshot, facts, policy);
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
