#include <algorithm>

#include "models/objectives/objectives.hpp"

namespace stowage {
namespace {

/// The change in Terminating pods over the horizon, in percent. Those that stop normally are gone by its end.
/// Stuck ones stay until they are cleared, and ghosts join them.
class Residual final : public Cloned<Residual, Term> {
 public:
  explicit Residual(const Placement& placement) : problem_(&placement.problem()) {
    for (PodId pod = 0; pod < problem_->pod_and_ghost_count(); ++pod) {
      const PodFacts& facts = problem_->pod(pod);
      const bool ghost = pod >= problem_->pod_count();
      start_ += !ghost && problem_->kind(facts.kind).terminating ? 1 : 0;
      const bool present = placement.node_of(pod) != no_node || facts.home == no_node;
      end_ += facts.stuck && present ? 1 : 0;
      varies_ |= (ghost && facts.stuck) || facts.clearable;
    }
  }

  bool concerns(ClassId kind) const override { return problem_->kind(kind).terminating; }

  void count(const Placement& /*placement*/, PodId pod, NodeId /*node*/, int change) override {
    end_ += problem_->pod(pod).stuck ? change : 0;
  }

  double value(const Placement& /*placement*/) const override { return percent(end_ - start_); }
  double full(const Placement& placement) const override { return Residual(placement).value(placement); }

  double estimate(const Placement& /*placement*/, const Exchange& exchange) const override {
    return percent(exchange.change_in([&](PodId pod, NodeId node) {
      return problem_->pod(pod).ghost != no_pod && node == problem_->pod(pod).home ? -1.0 : 0.0;
    }));
  }

  bool varies() const override { return varies_; }
  double grain() const override { return percent(1); }

 private:
  double percent(double pods) const { return 100 * pods / std::max(start_, 1); }

  const Problem* problem_;
  int start_ = 0;
  int end_ = 0;
  bool varies_ = false;
};

}  // namespace

std::unique_ptr<Term> make_residual_term(const Placement& start) { return std::make_unique<Residual>(start); }

}  // namespace stowage
