#include "sizing/pod_rules.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cluster/family.hpp"
#include "models/node_filter.hpp"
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

Amount growth_in(const WorkloadAdvice& workload, const PodSizes& advised, Resources Container::* which,
                 const char* resource) {
  return std::max<Amount>(0, advised.total(which, resource) - workload.today.total(which, resource));
}

/// By the names that quotas give them.
Resources quota_growth(const WorkloadAdvice& workload, const char* resource) {
  const PodSizes advised = workload.advised();
  const auto of_all = [&](Resources Container::* which) {
    const auto each = static_cast<double>(growth_in(workload, advised, which, resource));
    return static_cast<Amount>(
        std::min<double>(each * static_cast<double>(workload.pods.size()), max_amount));
  };
  return {{fmt::format("requests.{}", resource), of_all(&Container::requests)},
          {fmt::format("limits.{}", resource), of_all(&Container::limits)}};
}

}  // namespace

PodRules::PodRules(const Snapshot& snapshot, const SizingFacts& facts, const SizingPolicy& policy)
    : snapshot_(snapshot), facts_(facts), policy_(policy), quota_room_(facts.quota_room) {
  for (const Node& node : snapshot.nodes) free_.push_back(node.allocatable);
  beside_daemons_ = free_;
  for (const Pod& pod : snapshot.pods) {
    const auto node = snapshot.find_node(pod.node);
    if (!node) continue;
    for (const char* resource : sized_resources) {
      free_[*node][resource] -= amount_of(pod.requests, resource);
      if (pod.node_bound) beside_daemons_[*node][resource] -= amount_of(pod.requests, resource);
    }
  }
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
          if (!of_pod && !is_within(range, resource, request.advised, request.limit()))
            request.hold(SizeVerdict::limit_range, note);
        }
      }
    }
  }
}

bool PodRules::fits_a_node(const WorkloadAdvice& workload) const {
  const PodSizes advised = workload.advised();
  const auto growth = [&](const char* resource) {
    return growth_in(workload, advised, &Container::requests, resource);
  };
  if (growth("cpu") == 0 && growth("memory") == 0) return true;
  const Pod& pod = model_of(workload);
  if (pod.node_bound) {
    return std::ranges::all_of(workload.pods, [&](int each) {
      const auto node = snapshot_.find_node(snapshot_.pods[each].node);
      return !node || std::ranges::all_of(sized_resources, [&](const char* resource) {
        return growth(resource) <= std::max<Amount>(0, amount_of(free_[*node], resource));
      });
    });
  }
  const Resources needed = requests_of(advised);
  for (std::size_t at = 0; at < snapshot_.nodes.size(); ++at) {
    const Node& node = snapshot_.nodes[at];
    const auto has_room = [&](const auto& need) {
      return need.second <= amount_of(beside_daemons_[at], need.first);
    };
    if ((node.is_virtual ? node.name == pod.node : std::ranges::all_of(needed, has_room)) &&
        wants(pod.constraints, node) && repelling_taint(pod.constraints.tolerations, node) == nullptr)
      return true;
  }
  return false;
}

void PodRules::heed_quotas(WorkloadAdvice& workload) const {
  const auto quota = quota_room_.find(model_of(workload).space);
  if (quota == quota_room_.end()) return;
  for (const char* resource : sized_resources) {
    for (const auto& [key, growth] : quota_growth(workload, resource)) {
      const auto room = quota->second.find(key);
      if (room == quota->second.end() || growth <= room->second) continue;
      hold_changes(workload, Direction::up, resource, SizeVerdict::quota,
                   fmt::format("its quota has {} of {} left",
                               describe_amount(resource, static_cast<double>(room->second)), key));
    }
  }
}

void PodRules::take_room(const WorkloadAdvice& workload) {
  const PodSizes advised = workload.advised();
  Resources& quota = quota_room_[model_of(workload).space];
  for (const char* resource : sized_resources) {
    for (const auto& [key, growth] : quota_growth(workload, resource)) {
      if (quota.contains(key)) quota[key] -= growth;
    }
    for (const int pod : workload.pods) {
      const auto node = snapshot_.find_node(snapshot_.pods[pod].node);
      if (node && snapshot_.pods[pod].node_bound)
        free_[*node][resource] -= growth_in(workload, advised, &Container::requests, resource);
    }
  }
}

void PodRules::apply(WorkloadAdvice& workload) {
  if (workload.today.sized_by_vpa)
    hold_changes(workload, Direction::any, "", SizeVerdict::vpa, "VPA sets its requests");
  if (workload.today.has_own_resources)
    hold_changes(workload, Direction::any, "", SizeVerdict::pod_level, "its pod states resources as a whole");
  if (workload.replicas_differ)
    hold_changes(workload, Direction::any, "", SizeVerdict::replicas_differ,
                 "its pods are not all of one size, as in a rollout");
  heed_autoscalers(workload);
  heed_qos_class(workload);
  if (!fits_a_node(workload)) {
    hold_changes(workload, Direction::up, "", SizeVerdict::no_node_fits,
                 model_of(workload).node_bound ? "one of its nodes lacks the room"
                                               : "no node that it may run on is that large");
  }
  heed_quotas(workload);
  // A pod's range judges the sum of the changes that are left.
  heed_ranges(workload);
  if (!fits_a_node(workload))
    hold_changes(workload, Direction::any, "", SizeVerdict::no_node_fits,
                 "no node that it may run on is that large");
  take_room(workload);
}

}  // namespace stowage
