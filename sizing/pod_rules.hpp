#pragma once

#include <vector>

#include "sizing/advice.hpp"

namespace stowage {

/// Takes back the changes that would do harm to a whole pod, or that the cluster would refuse. Workloads that
/// grow use up their quotas, and DaemonSets their nodes' room, in the order in which they come.
class PodRules {
 public:
  PodRules(const Snapshot& snapshot, const SizingFacts& facts, const SizingPolicy& policy);

  void apply(WorkloadAdvice& workload);

 private:
  const Pod& model_of(const WorkloadAdvice& workload) const { return snapshot_.pods[workload.pods.front()]; }
  void heed_autoscalers(WorkloadAdvice& workload) const;
  void heed_qos_class(WorkloadAdvice& workload) const;
  void heed_ranges(WorkloadAdvice& workload) const;
  bool fits_a_node(const WorkloadAdvice& workload) const;
  void heed_quotas(WorkloadAdvice& workload) const;
  void take_room(const WorkloadAdvice& workload);

  const Snapshot& snapshot_;
  const SizingFacts& facts_;
  const SizingPolicy& policy_;
  SizingFacts::ByName<Resources> quota_room_;
  std::vector<Resources> beside_daemons_;  ///< By node.
  std::vector<Resources> free_;
};

}  // namespace stowage
