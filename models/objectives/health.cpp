#include <algorithm>

#include "models/objectives/objectives.hpp"

namespace stowage {
namespace {

/// The mean, over the pods that go on running, of their node's probability of staying normal.
class Health final : public Cloned<Health, Term> {
 public:
  explicit Health(const Placement& placement) {
    const Problem& problem = placement.problem();
    for_each_placed(placement, [&](PodId pod, NodeId node) { count(placement, pod, node, 1); });
    double best = 0;
    double worst = 1;
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      best = std::max(best, problem.node(node).health);
      worst = std::min(worst, problem.node(node).health);
    }
    // A dead node would set the scale for all the rest, and pods leave those as a duty anyway.
    grain_ = std::clamp(best - worst, 0.0, 0.1) / std::max(problem.pod_count(), 1);
  }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    if (placement.problem().pod(pod).needs_node || placement.kept(node))
      add(placement.problem(), pod, node, change);
  }

  void count_kept(const Placement& placement, NodeId node, int change) override {
    for (const PodId pod : placement.pods_on(node)) {
      if (!placement.problem().pod(pod).needs_node) add(placement.problem(), pod, node, change);
    }
  }

  double value(const Placement& /*placement*/) const override { return pods_ == 0 ? -1 : -sum_ / pods_; }
  double full(const Placement& placement) const override { return Health(placement).value(placement); }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    const double gain =
        exchange.change_in([&](PodId, NodeId node) { return placement.problem().node(node).health; });
    return -(sum_ + gain) / (pods_ + (exchange.from == no_node ? 1 : 0)) - value(placement);
  }

  bool varies() const override { return grain_ > 0; }
  double grain() const override { return grain_; }

 private:
  void add(const Problem& problem, PodId pod, NodeId node, int change) {
    if (!problem.pod(pod).needs_node && problem.kind_of(pod).terminating) return;
    sum_ += change * problem.node(node).health;
    pods_ += change;
  }

  double sum_ = 0;
  int pods_ = 0;
  double grain_ = 0;
};

}  // namespace

std::unique_ptr<Term> make_health_term(const Placement& start) { return std::make_unique<Health>(start); }

}  // namespace stowage
