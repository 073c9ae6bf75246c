#include "planner/resilience.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "models/rules/capacity.hpp"

namespace stowage {
namespace {

/// Each costs a rehearsal.
constexpr std::size_t most_kinds_tried = 12;

/// Where a whole zone is short, nodes are kept several at a time.
constexpr int pods_for_a_further_node = 200;

constexpr std::size_t most_classes_heeded = 32;

bool need_not_survive(const Placement& end) {
  const Problem& problem = end.problem();
  if (std::ranges::count_if(end.kept_nodes(), [&](NodeId node) { return !problem.is_new(node); }) <
      problem.existing_count())
    return false;
  bool moved = false;
  for (const PodId pod : problem.movable()) {
    const NodeId home = problem.pod(pod).home;
    if (end.node_of(pod) == home) continue;
    if (home == no_node || problem.node(home).grade == Grade::fatal) return true;
    moved = true;
  }
  return !moved;
}

/// The released nodes that a pod which is left out could use, by kind, the cheapest kind first. Within a
/// kind, those that the most pods could go home to come first.
std::vector<std::vector<NodeId>> useful_nodes(const Placement& placement, const Shortfall& shortfall) {
  const Problem& problem = placement.problem();
  std::set<ClassId> left_out;
  for (const PodId pod : shortfall.left_out) {
    if (left_out.size() < most_classes_heeded) left_out.insert(problem.pod(pod).kind);
  }
  std::vector<int> natives(problem.node_count());
  for (const PodId pod : problem.movable()) {
    if (problem.pod(pod).home != no_node) ++natives[problem.pod(pod).home];
  }
  std::map<std::tuple<double, int, int, int>, std::vector<NodeId>> by_kind;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const NodeFacts& facts = problem.node(node);
    if (placement.kept(node)) continue;
    if (shortfall.extent == Survive::zone && facts.zone == problem.node(shortfall.lost.front()).zone)
      continue;
    const auto suited = std::ranges::find_if(left_out, [&](ClassId kind) {
      return problem.refuge(kind).contains(node) && fits(placement, node, kind, problem.sizes().nothing());
    });
    if (suited != left_out.end()) by_kind[{facts.price, facts.pool, facts.zone, *suited}].push_back(node);
  }
  std::vector<std::vector<NodeId>> kinds;
  for (auto& [kind, nodes] : by_kind) {
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) { return natives[node]; });
    kinds.push_back(std::move(nodes));
  }
  // The dearest kind is always tried, as a large pod may fit on no other beside its fellows.
  if (kinds.size() > most_kinds_tried) kinds.erase(kinds.begin() + most_kinds_tried - 1, kinds.end() - 1);
  return kinds;
}

}  // namespace

Shortfall shortfall_of(const State& state, int enough) {
  if (state.survival() == nullptr) return {};
  Rehearsal end(state.placement(), state.rules());
  Shortfall shortfall = state.survival()->shortfall(end, Survival::Standard::aimed_at, enough);
  state.work() += end.work();
  return shortfall;
}

Shortfall shortfall_again(const State& state, const Shortfall& earlier) {
  Rehearsal end(state.placement(), state.rules());
  Shortfall shortfall = state.survival()->shortfall_in(end, earlier.extent, earlier.lost);
  state.work() += end.work();
  return shortfall;
}

std::optional<Refusal> lack_of_room(const State& state) {
  if (state.survival() == nullptr || need_not_survive(state.placement())) return std::nullopt;
  Rehearsal end(state.placement(), state.rules());
  const Shortfall shortfall = state.survival()->shortfall(end, Survival::Standard::required, 1);
  if (shortfall.pods == 0) return std::nullopt;
  return refusal_for(state.problem(), shortfall);
}

bool keep_more_nodes(State& state, const Shortfall& shortfall) {
  std::vector<NodeId> best;
  double most_gain = 0;
  for (std::vector<NodeId>& nodes : useful_nodes(state.placement(), shortfall)) {
    nodes.resize(std::min<std::size_t>(nodes.size(), 1 + shortfall.pods_in_case / pods_for_a_further_node));
    const State::Mark start = state.mark();
    for (const NodeId node : nodes) state.set_spare(node, true);
    const bool may_keep =
        !state.problem().is_new(nodes.front()) || (state.settled() && state.passed_ceiling() == nullptr);
    const int left = may_keep ? shortfall_again(state, shortfall).pods : shortfall.pods_in_case;
    state.revert(start);
    const double price = static_cast<double>(nodes.size()) * state.problem().node(nodes.front()).price;
    const double gain = (shortfall.pods_in_case - left) / std::max(price, 1e-9);
    if (gain > most_gain) {
      best = std::move(nodes);
      most_gain = gain;
    }
    if (left == 0) break;
  }
  for (const NodeId node : best) state.set_spare(node, true);
  return !best.empty();
}

bool keep_enough_nodes(State& state) {
  for (Shortfall shortfall = shortfall_of(state, 1); shortfall.pods > 0; shortfall = shortfall_of(state, 1)) {
    if (keep_more_nodes(state, shortfall)) continue;
    state.set_all_spare(true);
    return need_not_survive(state.placement()) || shortfall_of(state, 1).pods == 0;
  }
  return true;
}

}  // namespace stowage
