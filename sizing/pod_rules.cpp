#include "sizing/pod_rules.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cluster/family.hpp"
#include "sizing/container_rules.hpp"

namespace stowage {
namespace {

enum class Direction { any, up, down };

/// With no `resource`, in both.
void hold_changes(WorkloadAdvice& workload, Direction which, std::string_view resource, SizeVerdict why,
                  const std::string& note) {
  for (ContainerAdvice& container : workload.containers) {
    for (std::size_t at = 0; at < sized_resources.size(); ++at) {
      RequestAdvice& request = container.requests[at];
      const Direction direction = request.advised > request.today ? Direction::up : Direction::down;
      if ((resource.empty() || resource == sized_resources[at]) &&
          (which == Direction::any || which == direction))
        request.hold(why, note);
    }
  }
}

bool is_within(const SizeRange& range, const char* resource, Amount request, Amount limit) {
  const Amount most = amount_of(range.most, resource);
  const auto ratio = range.most_ratio.find(resource);
  return request >= amount_of(range.least, resource) && (most == 0 || std::max(request, limit) <= most) &&
         (ratio == range.most_ratio.end() ||
          static_cast<double>(limit) <= ratio->second * static_cast<double>(request));
}

/// The target at which the autoscaler would keep the same replicas under the advised requests.
std::string matching_target(const WorkloadAdvice& workload, const UtilizationTarget& target,
                            std::size_t resource) {
  double today = 0;
  double advised = 0;
  for (const ContainerAdvice& container : workload.containers) {
    if (container.role == Container::Role::init ||
        (!target.container.empty() && target.container != container.name))
      continue;
    today += static_cast<double>(container.requests[resource].today);
    advised += static_cast<double>(container.requests[resource].advised);
  }
  if (target.percent == 0) return fmt::format("HPA {} may scale on it", target.autoscaler);
  const std::string scales = fmt::format("HPA {} scales at {}% of it", target.autoscaler, target.percent);
  if (today == 0 || advised == 0) return scales;
  return fmt::format("{}; the wanted size needs a target of {:.0f}%", scales,
                     target.percent * today / advised);
}

/// By the names that quotas give them. `surging` pods run beside the old ones during the rollout.
Resources quota_growth(const WorkloadAdvice& workload, const char* resource, double surging) {
  const PodSizes advised = workload.advised();
  const auto of_all = [&](Resources Container::* which) {
    const auto each = static_cast<double>(advised.total(which, resource));
    const double growth = each - static_cast<double>(workload.today.total(which, resource));
    const double sum = growth * static_cast<double>(workload.pods.size()) + each * surging;
    return growth > 0 ? static_cast<Amount>(std::min<double>(sum, max_amount)) : 0;
  };
  return {{fmt::format("requests.{}", resource), of_all(&Container::requests)},
          {fmt::format("limits.{}", resource), of_all(&Container::limits)}};
}

}  // namespace

PodRules::PodRules(const Snapshot& snapshot, const Limits& limits, const SizingFacts& facts,
                   const SizingPolicy& policy)
    : snapshot_(snapshot),
      facts_(facts),
      policy_(policy),
      quota_room_(facts.quota_room),
      room_(snapshot, limits) {
  for (const FailedPod& pod : snapshot.failed) {
    if (!pod.workload.empty()) with_failed_pods_.insert(pod.workload);
  }
}

/// What a pod uses while it crashes says nothing of what it needs.
void PodRules::heed_health(WorkloadAdvice& workload) const {
  const auto is_down = [&](int pod) { return !snapshot_.pods[pod].ready; };
  const auto crashes = [&](int pod) { return is_down(pod) && snapshot_.pods[pod].restarts > 0; };
  if (std::ranges::all_of(workload.pods, is_down) || std::ranges::any_of(workload.pods, crashes))
    hold_changes(workload, Direction::down, "", SizeVerdict::unhealthy,
                 "it is crashing, or has no Ready pod");
  if (with_failed_pods_.contains(model_of(workload).workload))
    hold_changes(workload, Direction::down, "memory", SizeVerdict::unhealthy,
                 "it has a Failed pod, which may have been evicted");
}

void PodRules::heed_autoscalers(WorkloadAdvice& workload) const {
  const auto targets = facts_.targets.find(family_of(model_of(workload)));
  if (targets == facts_.targets.end()) return;
  for (const UtilizationTarget& target : targets->second) {
    for (std::size_t at = 0; at < sized_resources.size(); ++at) {
      if (target.resource != sized_resources[at]) continue;
      const std::string note = matching_target(workload, target, at);
      for (ContainerAdvice& container : workload.containers) {
        if (target.container.empty() || target.container == container.name)
          container.requests[at].hold(SizeVerdict::hpa, note);
      }
    }
  }
}

void PodRules::heed_qos_class(WorkloadAdvice& workload) const {
  const QosClass today = workload.today.qos_class();
  if (policy_.may_change_qos || workload.advised().qos_class() == today) return;
  const bool guaranteed = today == QosClass::guaranteed;
  hold_changes(
      workload, guaranteed ? Direction::down : Direction::any, "", SizeVerdict::qos,
      guaranteed ? "the pod would no longer be Guaranteed" : "the pod would no longer be BestEffort");
}

void PodRules::heed_ranges(WorkloadAdvice& workload) const {
  if (workload.today.met_limit_range && !facts_.lists_ranges)
    hold_changes(workload, Direction::any, "", SizeVerdict::limit_range,
                 "it has met a LimitRange, and the snapshot lists none");
  const std::span<const SizeRange> ranges = ranges_in(facts_, model_of(workload).space);
  for (std::size_t at = 0; at < sized_resources.size(); ++at) {
    const char* resource = sized_resources[at];
    for (const bool of_pod : {false, true}) {
      for (const SizeRange& range : ranges) {
        if (range.of_pod != of_pod) continue;
        const std::string note = fmt::format("LimitRange {} would refuse it", range.name);
        const PodSizes pod = workload.advised();
        if (of_pod && !is_within(range, resource, pod.total(&Container::requests, resource),
                                 pod.total(&Container::limits, resource)))
          hold_changes(workload, Direction::any, resource, SizeVerdict::limit_range, note);
        for (ContainerAdvice& container : workload.containers) {
          RequestAdvice& request = container.requests[at];
          if (!of_pod && !is_within(range, resource, request.advised, request.limit))
            request.hold(SizeVerdict::limit_range, note);
        }
      }
    }
  }
}

void PodRules::heed_room(WorkloadAdvice& workload, bool holds_all) const {
  if (const std::string lack = room_.lack_for(workload); !lack.empty())
    hold_changes(workload, holds_all ? Direction::any : Direction::up, "", SizeVerdict::no_node_fits, lack);
}

void PodRules::heed_quotas(WorkloadAdvice& workload) const {
  const auto quota = quota_room_.find(model_of(workload).space);
  if (quota == quota_room_.end()) return;
  const bool surges = model_of(workload).controller == Controller::replica_set;
  const double surging = surges ? std::ceil(0.25 * static_cast<double>(workload.pods.size())) : 0;
  for (const char* resource : sized_resources) {
    for (const auto& [key, growth] : quota_growth(workload, resource, surging)) {
      const auto room = quota->second.find(key);
      if (room == quota->second.end() || growth <= room->second) continue;
      hold_changes(workload, Direction::up, resource, SizeVerdict::quota,
                   fmt::format("its quota has {} of {} left",
                               describe_amount(resource, static_cast<double>(room->second)), key));
    }
  }
}

void PodRules::take_room(const WorkloadAdvice& workload) {
  Resources& quota = quota_room_[model_of(workload).space];
  for (const char* resource : sized_resources) {
    for (const auto& [key, growth] : quota_growth(workload, resource, 0)) {
      if (quota.contains(key)) quota[key] -= growth;
    }
  }
  room_.take(workload);
}

void PodRules::apply(WorkloadAdvice& workload) {
  if (workload.today.sized_by_vpa)
    hold_changes(workload, Direction::any, "", SizeVerdict::vpa, "VPA sets its requests");
  if (workload.today.has_own_resources)
    hold_changes(workload, Direction::any, "", SizeVerdict::pod_level, "its pod states resources as a whole");
  if (!workload.difference.empty())
    hold_changes(workload, Direction::any, "", SizeVerdict::replicas_differ, workload.difference);
  heed_health(workload);
  heed_autoscalers(workload);
  heed_qos_class(workload);
  heed_room(workload, false);
  heed_quotas(workload);
  // A pod's range judges the sum of the changes that are left, and what it takes back may leave the pod
  // larger.
  heed_ranges(workload);
  heed_room(workload, true);
  take_room(workload);
}

}  // namespace stowage
