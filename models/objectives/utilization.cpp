#include "models/objectives/objectives.hpp"

namespace stowage {
namespace {

/// Load over supply on the kept nodes, as a weighted mean over the resources that some pod uses.
class Utilization final : public Cloned<Utilization, Term> {
 public:
  explicit Utilization(const Placement& placement) : grain_(1.0 / (placement.problem().pod_count() + 1)) {
    const Problem& problem = placement.problem();
    for (int column = 0; column < problem.sizes().width(); ++column) {
      const double weight = problem.settings().utilization.of(problem.sizes().columns()[column].kind, 0);
      if (weight > 0) shares_.push_back({column, weight});
    }
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      if (placement.kept(node)) count_kept(placement, node, 1);
    }
    for_each_placed(placement, [&](PodId pod, NodeId /*node*/) {
      if (problem.pod(pod).needs_node) add(problem, pod, 1);
    });
  }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    if (placement.problem().pod(pod).needs_node || placement.kept(node))
      add(placement.problem(), pod, change);
  }

  void count_kept(const Placement& placement, NodeId node, int change) override {
    const Problem& problem = placement.problem();
    const Sizes& sizes = problem.sizes();
    for (Share& share : shares_) {
      share.supply += change * static_cast<double>(sizes.allocatable(node)[share.column]);
      share.load += change * sizes.mean_background(node, share.column);
    }
    for (const PodId pod : placement.pods_on(node)) {
      if (!problem.pod(pod).needs_node) add(problem, pod, change);
    }
  }

  double value(const Placement& /*placement*/) const override {
    double sum = 0;
    double weights = 0;
    for (const Share& share : shares_) {
      if (share.supply < 1) continue;
      sum += share.weight * share.load / share.supply;
      weights += share.weight;
    }
    return weights > 0 ? -sum / weights : 0;
  }

  double full(const Placement& placement) const override { return Utilization(placement).value(placement); }

  /// Among kept nodes a move changes nothing. One that empties a node is rare, and always worth a try.
  double estimate(const Placement& placement, const Exchange& exchange) const override {
    return exchange.change_in_price(placement) < 0 ? -1 : 0;
  }

  bool varies() const override { return !shares_.empty(); }
  double grain() const override { return grain_; }

 private:
  struct Share {
    int column = 0;
    double weight = 0;
    double load = 0;
    double supply = 0;
  };

  void add(const Problem& problem, PodId pod, int change) {
    const PodFacts& facts = problem.pod(pod);
    if (!facts.needs_node && problem.kind(facts.kind).terminating) return;
    for (Share& share : shares_) share.load += change * problem.sizes().mean_load(facts.kind, share.column);
  }

  std::vector<Share> shares_;
  double grain_;
};

}  // namespace

std::unique_ptr<Term> make_utilization_term(const Placement& start) {
  return std::make_unique<Utilization>(start);
}

}  // namespace stowage
