#include <algorithm>
#include <cmath>

#include "planner/aimed_search.hpp"
#include "planner/bounds/node_guide.hpp"
#include "planner/planner.hpp"

namespace stowage {
namespace {

/// A set of nodes that is only just enough takes long to pack.
constexpr Work packing_a_pod = 1000;
constexpr Work patience_a_pod = 100;

double price_of_keeping(const Problem& problem, const std::vector<bool>& keep) {
  double price = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node)
    price += keep[node] ? problem.node(node).price : 0;
  return price;
}

/// An aim that asks for free room above all. Its other likings are random, so that each try gives other
/// nodes.
Aim roomiest_within(const Model& model, double budget, Random& random) {
  const double per_pod = 1 / std::max(model.term(Objective::resource).grain(), 1e-12);
  Aim aim{
      .move_price = 0.1, .budget = budget, .overspend = 1000 * per_pod, .margin = 0.15 * random.uniform()};
  for (int pool = 0; pool < model.problem().pool_count(); ++pool)
    aim.pool_bias.push_back(0.1 * per_pod * random.uniform());
  aim.spare = 1.5 * random.uniform();
  if (model.problem().has_new_nodes()) {
    for (double* bias : {&aim.mix.renewal, &aim.mix.size, &aim.mix.memory})
      *bias = 0.1 * per_pod * (2 * random.uniform() - 1);
  }
  return aim;
}

/// Keeps the result if it costs less.
void try_packing(AimedSearch& aimed, const std::vector<bool>& keep, const Meter& meter) {
  State& state = aimed.state;
  const double before = state.cost();
  const Layout earlier = state.layout();
  Meter packing = meter.errand(packing_a_pod * std::ssize(state.problem().movable()));
  aimed.search.reshaper().steer_to(keep, packing, {}, patience_a_pod);
  Meter no_search = meter.errand(0);
  if (state.cost() >= before || !aimed.search.secure(no_search) || state.cost() >= before)
    state.adopt(earlier);
  state.commit();
}

}  // namespace

bool Planner::single_nodes_matter() const {
  return std::ranges::any_of(
      relaxation_.kinds(), [&](const Relaxation::Kind& kind) { return kind.price > 0.005 * price_bound(); });
}

void Planner::undercut(const Layout& from, const Aim& aim, std::uint64_t seed, const Effort& effort,
                       const Visit& visit) const {
  AimedSearch aimed(model_, from, aim, seed, effort);
  Meter tries = aimed.meter.share(single_nodes_matter() ? 0.6 : 0);
  Random random(~seed);
  while (!tries.spent() && aimed.price() > price_bound() * (1 + 1e-6)) {
    // Mostly a sliver of the way to the bound, and at times up to two fifths.
    const double cut = (aimed.price() - price_bound()) * (1e-3 + 0.4 * std::pow(random.uniform(), 2));
    const Aim roomy = roomiest_within(model_, aimed.price() - cut, random);
    NodeGuide guide(relaxation_, roomy, aimed.state.placement(), effort, NodeGuide::Nodes::whole);
    const auto advice = guide.within(roomy.budget);
    aimed.state.work() += guide.work();
    if (advice && price_of_keeping(model_.problem(), advice->keep) < aimed.price() - cut / 2)
      try_packing(aimed, advice->keep, tries);
  }
  aimed.finish();
  visit(aimed.state, aim.budget);
}

}  // namespace stowage
