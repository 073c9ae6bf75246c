#include "planner/aim.hpp"

#include <algorithm>

#include "planner/standby_room.hpp"

namespace stowage {
namespace {

/// The pods that are away from home.
class MoveCount final : public Cloned<MoveCount, Term> {
 public:
  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    moves_ += change * away(placement, pod, node);
  }

  double value(const Placement& /*placement*/) const override { return moves_; }

  double full(const Placement& placement) const override {
    double moves = 0;
    for_each_placed(placement, [&](PodId pod, NodeId node) { moves += away(placement, pod, node); });
    return moves;
  }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    return exchange.change_in([&](PodId pod, NodeId node) { return away(placement, pod, node); });
  }

 private:
  static double away(const Placement& placement, PodId pod, NodeId node) {
    const NodeId home = placement.problem().pod(pod).home;
    return home != no_node && home != node ? 1 : 0;
  }

  double moves_ = 0;
};

/// The price above a budget.
class Overspend final : public Cloned<Overspend, Term> {
 public:
  Overspend(const Model& model, double budget)
      : resource_(&model.term(Objective::resource)),
        budget_(budget),
        price_(resource_->value(model.start())) {}

  bool concerns(ClassId /*kind*/) const override { return false; }

  void count_kept(const Placement& placement, NodeId node, int change) override {
    price_ += change * placement.problem().node(node).price;
  }

  double value(const Placement& /*placement*/) const override { return above(price_); }
  double full(const Placement& placement) const override { return above(resource_->full(placement)); }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    return above(price_ + exchange.change_in_price(placement)) - above(price_);
  }

 private:
  double above(double price) const { return std::max(0.0, price - budget_); }

  const Term* resource_;
  double budget_;
  double price_;
};

/// How far the kept nodes are past the limits on new ones.
class PastCeilings final : public Cloned<PastCeilings, Term> {
 public:
  explicit PastCeilings(const Model& model) : ceilings_(model.ceilings()) {}

  bool concerns(ClassId /*kind*/) const override { return false; }
  void count_kept(const Placement& /*placement*/, NodeId /*node*/, int /*change*/) override {
    known_.reset();
  }

  double value(const Placement& placement) const override {
    if (!known_) known_ = full(placement);
    return *known_;
  }

  /// Any excess at all counts as a node's worth.
  double full(const Placement& placement) const override {
    double total = 0;
    for (const SupplyCeiling& ceiling : ceilings_) {
      if (const double excess = ceiling.excess(placement); excess > 0) total += 1 + excess;
    }
    return total;
  }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    return exchange.change_in_price(placement) != 0 ? -value(placement) : 0;
  }

 private:
  std::span<const SupplyCeiling> ceilings_;
  mutable std::optional<double> known_;
};

/// More than releasing a few nodes could gain.
double overriding_weight(const Model& model, const Aim& aim) {
  const double per_node =
      (aim.weights[Objective::resource] + aim.overspend) * model.term(Objective::resource).grain() +
      aim.weights[Objective::utilization] * model.term(Objective::utilization).grain() + scale_of(model, aim);
  return per_node * std::min(10.0 * model.problem().pod_count(), 1e4);
}

}  // namespace

std::vector<State::Cost> costs_of(const Model& model, const Aim& aim) {
  std::vector<State::Cost> costs;
  for (const Objective objective : all_objectives) {
    const Term& term = model.term(objective);
    if (aim.weights[objective] > 0 && term.varies()) costs.push_back({term.clone(), aim.weights[objective]});
  }
  if (aim.move_price > 0) costs.push_back({std::make_unique<MoveCount>(), aim.move_price});
  if (aim.overspend > 0) costs.push_back({std::make_unique<Overspend>(model, aim.budget), aim.overspend});
  for (const auto& own : model.own_costs()) costs.push_back({own->clone(), 1});
  if (auto room = make_standby_room_term(model.start()))
    costs.push_back({std::move(room), overriding_weight(model, aim)});
  if (!model.ceilings().empty())
    costs.push_back({std::make_unique<PastCeilings>(model), overriding_weight(model, aim)});
  return costs;
}

double scale_of(const Model& model, const Aim& aim) {
  double scale = aim.move_price;
  for (const Objective objective : all_objectives) {
    // These two change only when a node is released or taken back.
    if (objective == Objective::resource || objective == Objective::utilization) continue;
    if (model.term(objective).varies())
      scale = std::max(scale, aim.weights[objective] * model.term(objective).grain());
  }
  for (const auto& own : model.own_costs()) scale = std::max(scale, own->grain());
  return scale > 0 ? scale : 1;
}

}  // namespace stowage
