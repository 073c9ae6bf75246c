#pragma once

#include <set>

#include "sizing/advice.hpp"
#include "sizing/node_room.hpp"

namespace stowage {

/// Takes back the changes that would do harm to a whole pod, or that the cluster would refuse. Workloads that
/// grow use up their quotas and their nodes' room, in the order in which they come.
class PodRules {
 public:
  PodRules(const Snapshot& snapshot, const Limits& limits, const SizingFacts& facts,
           const SizingPolicy& policy);

  void apply(WorkloadAdvice& workload);

 private:
  const Pod& model_of(const WorkloadAdvice& workload) const { return snapshot_.pods[workload.pods.front()]; }
  void heed_autoscalers(WorkloadAdvice& workload) const;
  void heed_qos_class(WorkloadAdvice& workload) const;
  void heed_ranges(WorkloadAdvice& workload) const;
  void heed_health(WorkloadAdvice& workload) const;
  void heed_room(WorkloadAdvice& workload, bool holds_all) const;
  void heed_quotas(WorkloadAdvice& workload) const;
  void take_room(const WorkloadAdvice& workload);

  const Snapshot& snapshot_;
  const SizingFacts& facts_;
  const SizingPolicy& policy_;
  SizingFacts::ByName<Resources> quota_room_;
  NodeRoom room_;
  std::set<std::string_view> with_failed_pods_;
};

}  // namespace stowage
