#include <algorithm>

#include "models/objectives/objectives.hpp"

namespace stowage {
namespace {

/// What it costs to take each pod straight from its home to its place. A plan's own loss is summed over its
/// moves instead, and is higher when a pod goes by way of a third node.
class Loss final : public Cloned<Loss, Term> {
 public:
  explicit Loss(const Placement& placement) : problem_(&placement.problem()) {
    for_each_placed(placement, [&](PodId pod, NodeId node) { total_ += loss(pod, node); });
  }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    total_ += change * loss(pod, node);
  }

  double value(const Placement& /*placement*/) const override { return total_; }
  double full(const Placement& placement) const override { return Loss(placement).total_; }

  double estimate(const Placement& /*placement*/, const Exchange& exchange) const override {
    return exchange.change_in([&](PodId pod, NodeId node) { return loss(pod, node); });
  }

  bool varies() const override {
    return std::ranges::any_of(problem_->movable(),
                               [&](PodId pod) { return problem_->pod(pod).home != no_node; });
  }

  double grain() const override {
    double sum = 0;
    for (const PodId pod : problem_->movable()) sum += problem_->pod(pod).loss;
    return sum > 0 ? sum / static_cast<double>(problem_->movable().size()) : 1;
  }

 private:
  double loss(PodId pod, NodeId node) const {
    const NodeId home = problem_->pod(pod).home;
    return home == no_node || home == node ? 0 : problem_->loss(pod, home, node);
  }

  const Problem* problem_;
  double total_ = 0;
};

}  // namespace

std::unique_ptr<Term> make_loss_term(const Placement& start) { return std::make_unique<Loss>(start); }

}  // namespace stowage
