#include <fmt/format.h>

#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// What a pod's choice of partition depends on: a workload never spans partitions, and a partition lends
/// nothing while work that asks for it is Pending. Which partitions a pod may use at all is a fixed rule.
class PartitionChoice final : public Cloned<PartitionChoice, Rule> {
 public:
  explicit PartitionChoice(const Placement& start)
      : problem_(&start.problem()),
        replicas_(problem_->workloads().size() * partitions().count()),
        waiting_(partitions().count()) {
    for_each_placed(start, [&](PodId pod, NodeId node) { count_replica(pod, node, 1); });
    for (const PodId pod : problem_->movable()) count_waiting(pod, 1);
  }

  std::string_view name() const override { return "partition"; }
  Scope scope() const override { return Scope::cluster; }
  bool concerns(ClassId kind) const override {
    return problem_->kind(kind).tenant.roams && !problem_->kind(kind).terminating;
  }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    count_replica(pod, node, change);
    count_waiting(pod, -change);
  }

  bool admits(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    const NodeId home = problem_->pod(pod).home;
    const int partition = partitions().of(node);
    if (home != no_node && partitions().of(home) == partition) return true;
    return siblings_elsewhere(pod, partition) < 0 && !keeps_work_waiting(pod, partition);
  }

  std::string explain(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    const int elsewhere = siblings_elsewhere(pod, partitions().of(node));
    if (elsewhere >= 0) return fmt::format("its workload runs in {}", partitions().describe(elsewhere));
    return fmt::format("{} lends no room while work that asks for it waits",
                       partitions().describe(partitions().of(node)));
  }

 private:
  const Partitions& partitions() const { return problem_->tenancy().partitions(); }
  std::size_t at(int workload, int partition) const { return workload * waiting_.size() + partition; }

  /// Replicas on fatal nodes are about to be replaced, and tie the rest to nothing.
  void count_replica(PodId pod, NodeId node, int change) {
    const PodClass& kind = problem_->kind_of(pod);
    if (kind.workload < 0 || kind.terminating || problem_->node(node).grade == Grade::fatal) return;
    replicas_[at(kind.workload, partitions().of(node))] += change;
  }

  void count_waiting(PodId pod, int change) {
    const PodClass& kind = problem_->kind_of(pod);
    if (problem_->pod(pod).home != no_node || kind.tenant.unlabelled || !kind.tenant.roams) return;
    for (const int partition : kind.tenant.open) waiting_[partition] += change;
  }

  /// Another partition that the pod could enter and that holds its workload, if this one does not. Else -1.
  int siblings_elsewhere(PodId pod, int partition) const {
    const PodClass& kind = problem_->kind_of(pod);
    if (kind.workload < 0 || replicas_[at(kind.workload, partition)] > 0) return -1;
    for (const int other : kind.tenant.open) {
      if (replicas_[at(kind.workload, other)] > 0) return other;
    }
    return -1;
  }

  bool keeps_work_waiting(PodId pod, int partition) const {
    return waiting_[partition] > 0 && problem_->kind_of(pod).tenant.borrows(partition);
  }

  const Problem* problem_;
  std::vector<int> replicas_;  ///< By workload and partition.
  std::vector<int> waiting_;   ///< By partition.
};

std::unique_ptr<Rule> make_partition_rule(const Placement& start) {
  const auto has_choice = [](const PodClass& kind) {
    return kind.movable && kind.tenant.roams && kind.tenant.open.size() > 1;
  };
  return std::ranges::any_of(start.problem().classes(), has_choice) ? std::make_unique<PartitionChoice>(start)
                                                                    : nullptr;
}

}  // namespace

RuleType partition_rule() {
  return {.name = "partition", .make = make_partition_rule, .bears_on = [](const NewPod& arrival) {
            return arrival.tenant.open.size() > 1;
          }};
}

}  // namespace stowage
