#include "optimizer/steady_aim.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "optimizer/steady.hpp"

namespace stowage {
namespace {

/// A pod that asks for nothing still costs something to move: as much as one of a twentieth of a core.
constexpr double least_mean_size = 0.05;

/// Adds up resources in cores, at the default prices. The settings' own may all be 0.
double size_in_cores(std::string_view resource, double amount) {
  static const PerResource<double> usual = Settings{}.prices;
  return usual.of(kind_of(resource), 0) * in_natural_units(resource, amount);
}

/// The least that any node asks for a core's worth. A mean would shift with each node that a plan releases,
/// while this changes only when the last of the cheapest goes.
double best_price_for_size(const Problem& problem) {
  std::optional<double> best;
  for (NodeId node = 0; node < problem.existing_count(); ++node) {
    const double price = problem.node(node).price;
    double size = 0;
    for (const auto& [resource, amount] : problem.snapshot().nodes[node].allocatable)
      size += size_in_cores(resource, static_cast<double>(amount));
    if (price > 0 && size > 0) best = std::min(best.value_or(price / size), price / size);
  }
  return best.value_or(1);
}

}  // namespace

SteadyBasis steady_basis_of(const Model& model, std::span<const PlanSteps> plans) {
  const Problem& problem = model.problem();
  const Sizes& sizes = problem.sizes();
  SteadyBasis basis;
  std::vector<double> loads(sizes.width());
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    if (problem.kind_of(pod).terminating) {
      ++basis.terminating;
    } else if (problem.pod(pod).needs_node) {
      ++basis.pods;
      for (int column = 0; column < sizes.width(); ++column)
        loads[column] += sizes.mean_load(problem.pod(pod).kind, column);
    }
  }
  basis.terminating = std::max(basis.terminating, 1);
  double size = 0;
  for (int column = 0; column < sizes.width(); ++column)
    size += size_in_cores(sizes.columns()[column].name, loads[column]);
  basis.pod_price = std::max(size / std::max(basis.pods, 1), least_mean_size) * best_price_for_size(problem);
  basis.wishes = 1 / model.term(Objective::quality).grain();
  basis.floor_due = plans.size() > 1 && std::ranges::all_of(plans.subspan(1), [&](const PlanSteps& plan) {
                      return plan.under_floor.size() < plans[0].under_floor.size();
                    });
  return basis;
}

Aim steady_aim(const Model& model) {
  const Tariff tariff(model.problem().settings().choose.steady, steady_basis_of(model));
  Aim aim{.move_price = tariff.move};
  for (const Objective each : all_objectives) aim.weights[each] = tariff.weight(each);
  return aim;
}

}  // namespace stowage
