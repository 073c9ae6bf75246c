#include <fmt/format.h>

#include "models/queues/ledger.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// No arrival takes a queue past its maximum, and no release shrinks a maximum to under the queue's use.
class QueueMaxima final : public Cloned<QueueMaxima, Rule> {
 public:
  explicit QueueMaxima(const Placement& start)
      : problem_(&start.problem()), ledger_(start), kept_(partitions().count() * ledger_.resources().size()) {
    for (const NodeId node : start.kept_nodes()) count_kept(start, node, 1);
  }

  std::string_view name() const override { return "queue"; }
  Scope scope() const override { return Scope::cluster; }
  bool concerns(ClassId kind) const override { return problem_->kind(kind).tenant.roams; }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    ledger_.count(problem_->pod(pod).kind, partitions().of(node), change);
    needed_.clear();
  }

  void count_kept(const Placement& /*placement*/, NodeId node, int change) override {
    for (int resource = 0; resource < width(); ++resource)
      kept_[partitions().of(node) * width() + resource] += change * ledger_.supply(node, resource);
  }

  bool admits(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    const PodFacts& facts = problem_->pod(pod);
    const int partition = partitions().of(node);
    return (facts.home != no_node && partitions().of(facts.home) == partition) ||
           !ledger_.overdrawn_by(facts.kind, partition);
  }

  std::string explain(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    const auto account = ledger_.overdrawn_by(problem_->pod(pod).kind, partitions().of(node)).value();
    const std::string& resource = ledger_.resources()[account.resource];
    return fmt::format("queue {} would pass its maximum of {} {} in {}",
                       problem_->tenancy().queues()[account.queue].path,
                       describe_amount(resource, ledger_.maximum(account)), resource,
                       partitions().describe(account.partition));
  }

  bool settled(const Placement& /*placement*/) const override { return short_of() < 0; }

  std::optional<std::string> complaint(const Placement& /*placement*/) const override {
    const int at = short_of();
    if (at < 0) return std::nullopt;
    const std::string& resource = ledger_.resources()[at % width()];
    return fmt::format(
        "the kept nodes of {} supply {} of {}, and its queues need {} to stay within their maxima",
        partitions().describe(at / width()), describe_amount(resource, kept_[at]), resource,
        describe_amount(resource, needed_[at]));
  }

 private:
  const Partitions& partitions() const { return problem_->tenancy().partitions(); }
  int width() const { return static_cast<int>(ledger_.resources().size()); }

  int short_of() const {
    for (int at = static_cast<int>(needed_.size()); at < std::ssize(kept_); ++at)
      needed_.push_back(ledger_.supply_needed(at / width(), at % width()));
    for (int at = 0; at < std::ssize(kept_); ++at) {
      if (kept_[at] < needed_[at] * (1 - 1e-9)) return at;
    }
    return -1;
  }

  const Problem* problem_;
  QueueLedger ledger_;
  std::vector<double> kept_;            ///< By partition and resource.
  mutable std::vector<double> needed_;  ///< The same, or empty after a change in use.
};

std::unique_ptr<Rule> make_queue_rule(const Placement& start) {
  return start.problem().tenancy().queues().empty() ? nullptr : std::make_unique<QueueMaxima>(start);
}

/// What the queues' maxima need, whatever becomes of the pods that could change partition.
std::vector<SupplyFloor> queue_floors(const Placement& start) {
  const Problem& problem = start.problem();
  const Partitions& partitions = problem.tenancy().partitions();
  std::vector<SupplyFloor> needs;
  if (problem.tenancy().queues().empty()) return needs;
  QueueLedger ledger(start);
  for_each_placed(start, [&](PodId pod, NodeId node) {
    const PodClass& kind = problem.kind_of(pod);
    if (kind.tenant.roams && kind.movable) ledger.count(problem.pod(pod).kind, partitions.of(node), -1);
  });
  for (int partition = 0; partition < partitions.count(); ++partition) {
    for (int resource = 0; resource < std::ssize(ledger.resources()); ++resource) {
      SupplyFloor need{.required = ledger.supply_needed(partition, resource)};
      if (need.required == 0) continue;
      for (NodeId node = 0; node < problem.node_count(); ++node)
        need.supply.push_back(partitions.of(node) == partition ? ledger.supply(node, resource) : 0);
      needs.push_back(std::move(need));
    }
  }
  return needs;
}

}  // namespace

RuleType queue_maximum_rule() {
  return {
      .name = "queue",
      .make = make_queue_rule,
      // Dispatch keeps the queues' accounts itself, but a chosen plan's releases shrink their maxima.
      .bears_on =
          [](const NewPod& arrival) { return arrival.guided && !arrival.problem.settings().queues.empty(); },
      .supply_floors = queue_floors,
      .remedy = "loosen that limit in the config"};
}

}  // namespace stowage
