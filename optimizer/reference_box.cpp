#include "optimizer/reference_box.hpp"

#include <algorithm>

#include "optimizer/search/hypervolume.hpp"

namespace stowage {

ReferenceBox::ReferenceBox(const Model& model, const Objectives& today, double price_bound) {
  const Problem& problem = model.problem();
  const auto set = [&](Objective objective, double best, double worst) {
    best_[objective] = best;
    worst_[objective] = worst;
    if (model.term(objective).varies() && sense_of(objective) * (worst - best) > 0)
      varying_.push_back(objective);
  };
  double all_moved = 0;
  for (const PodId pod : problem.movable()) all_moved += problem.pod(pod).loss;
  double healthiest = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    healthiest = std::max(healthiest, problem.node(node).health);
  // What the nodes that the bound keeps would add to occupancy if they were full.
  double all_full = 0;
  for (const Sizes::Column& column : problem.sizes().columns()) {
    const auto [knee, a, b] = problem.settings().occupancy.of(column.kind, {1, 0, 0});
    const double x = std::max(0.0, 1 - knee);
    all_full = std::max(all_full, x * (a + b * x));
  }
  const double kept = problem.existing_count() * price_bound / std::max(today[Objective::resource], 1e-9);
  const double ghosts = problem.ghost_count();

  // Each range reaches a little past today's value, so that a plan which leaves one objective alone still
  // counts.
  const auto past = [](double best, double worst) { return worst + 0.1 * (worst - best); };
  set(Objective::health, healthiest, past(healthiest, std::min(today[Objective::health], healthiest - 0.01)));
  set(Objective::resource, price_bound, past(price_bound, today[Objective::resource]));
  set(Objective::residual, -100,
      past(-100, today[Objective::residual] + ghosts * model.term(Objective::residual).grain()));
  set(Objective::occupancy, 0, past(0, std::max(today[Objective::occupancy], 2 * all_full * kept)));
  set(Objective::utilization, 1, past(1, today[Objective::utilization]));
  set(Objective::loss, 0, all_moved * problem.settings().loss.cross_zone_factor);
  set(Objective::quality, 1, std::min(past(1, today[Objective::quality]), today[Objective::quality] - 0.25));
}

double ReferenceBox::hypervolume(std::span<const Objectives> plans) const {
  std::vector<Point> points;
  for (const Objectives& plan : plans) {
    Point& point = points.emplace_back();
    for (const Objective each : varying_)
      point.push_back(std::max(0.0, (plan[each] - best_[each]) / (worst_[each] - best_[each])));
  }
  return varying_.empty() ? 1 : stowage::hypervolume(points, Point(varying_.size(), 1));
}

}  // namespace stowage
