#include "planner/moves/fortifier.hpp"

#include <algorithm>

#include "models/rules/capacity.hpp"
#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

/// More than this are short for want of a node, and not for the way that pods lie.
constexpr int few_pods_short = 4;

// Each costs a rehearsal.
constexpr int tries_among_kept_nodes = 4;
constexpr int tries_as_a_last_resort = 24;
constexpr int most_cases_rearranged = 6;

}  // namespace

bool Fortifier::put_elsewhere(PodId pod, std::span<const NodeId> barred, Nodes nodes) {
  const State::Mark start = state_.mark();
  state_.lift(pod);
  for (const NodeId node : barred) packer_.bar(node, true);
  NodeId to = packer_.best_fit(pod, 8);
  for (const NodeId node : barred) packer_.bar(node, false);
  if (to == no_node && nodes == Nodes::any) to = packer_.best_released(pod);
  if (to != no_node) state_.put(pod, to);
  if (to != no_node && state_.settled()) return true;
  state_.revert(start);
  return false;
}

/// One of the kept nodes that come nearest to having room for the pod after the loss.
NodeId Fortifier::draw_refuge(PodId pod, const Shortfall& shortfall, bool under_the_rules) {
  const Problem& problem = state_.problem();
  const Placement& placement = state_.placement();
  const ClassId kind = problem.pod(pod).kind;
  const State::Mark start = state_.mark();
  if (placement.node_of(pod) != no_node) state_.lift(pod);
  std::vector<std::pair<double, NodeId>> hosts;
  for (const NodeId node : placement.kept_nodes()) {
    const auto refuses = [&](const auto& rule) {
      return rule->concerns(kind) && !rule->admits(placement, pod, node);
    };
    if (problem.refuge(kind).contains(node) && fits_alone(problem.sizes(), node, kind) &&
        !std::ranges::binary_search(shortfall.lost, node) &&
        !(under_the_rules && std::ranges::any_of(state_.rules(), refuses)))
      hosts.emplace_back(overload(placement, node, kind, problem.sizes().nothing()), node);
  }
  state_.revert(start);
  state_.work() += std::ssize(placement.kept_nodes());
  std::ranges::sort(hosts);
  return hosts.empty() ? no_node : hosts[random_.below(std::min<std::size_t>(hosts.size(), 6))].second;
}

/// Room that is spread thin takes no large pod, so this gathers it on one node. Other pods of the loss may
/// take some of it, so it often clears more than the one pod needs.
bool Fortifier::clear_a_refuge(PodId pod, const Shortfall& shortfall, Nodes nodes) {
  const Problem& problem = state_.problem();
  const Placement& placement = state_.placement();
  NodeId host = draw_refuge(pod, shortfall, true);
  if (host == no_node) host = draw_refuge(pod, shortfall, false);
  if (host == no_node) return false;
  const auto has_room = [&] {
    return fits(placement, host, problem.pod(pod).kind, problem.sizes().nothing());
  };
  std::vector<PodId> others = movable_on(placement, host);
  int more = (has_room() ? 1 : 0) + random_.below(nodes == Nodes::any ? 8 : 2);
  bool any = false;
  for (int draw = 0; draw < 32 && !others.empty() && (!has_room() || more > 0); ++draw) {
    const PodId other = random_.pick(others);
    std::erase(others, other);
    const bool had_room = has_room();
    if (!put_elsewhere(other, {&host, 1}, nodes)) continue;
    any = true;
    more -= had_room ? 1 : 0;
  }
  return any && has_room();
}

/// A pod with a required affinity can go only where it has company, so this sends some to another node.
bool Fortifier::bring_company(PodId pod, const Shortfall& shortfall, Nodes nodes) {
  const Problem& problem = state_.problem();
  if (problem.kind_of(pod).constraints.affinity.empty()) return false;
  if (!affinities_) affinities_.emplace(problem, Relations::Kind::required_affinity);
  const std::span<const Relations::Role> roles = affinities_->roles(problem.pod(pod).kind);
  const int relation = std::ranges::find_if(roles, &Relations::Role::owner)->relation;
  std::vector<PodId> company;
  std::ranges::copy_if(problem.movable(), std::back_inserter(company), [&](PodId other) {
    return other != pod && state_.placement().node_of(other) != no_node &&
           std::ranges::any_of(affinities_->roles(problem.pod(other).kind), [&](const Relations::Role& role) {
             return role.member && role.relation == relation;
           });
  });
  state_.work() += std::ssize(problem.movable()) / 8;
  if (company.empty()) return false;
  const NodeId host = draw_refuge(pod, shortfall, false);
  const PodId other = random_.pick(company);
  if (host == no_node || state_.placement().node_of(other) == host) return false;
  state_.lift(other);
  if (!state_.may_rest(other, host)) return false;
  state_.put(other, host);
  if (!state_.settled()) return false;
  if (!fits(state_.placement(), host, problem.pod(pod).kind, problem.sizes().nothing()))
    clear_a_refuge(pod, shortfall, nodes);
  return true;
}

/// True when fewer pods are short in the case that failed.
bool Fortifier::mend(const Shortfall& shortfall, Nodes nodes, int tries) {
  for (int attempt = 0; attempt < tries; ++attempt) {
    const State::Mark start = state_.mark();
    const PodId pod = random_.pick(shortfall.left_out);
    bool changed = false;
    if (attempt % 4 == 1)
      changed = state_.problem().pod(pod).movable && put_elsewhere(pod, shortfall.lost, nodes);
    if (attempt % 2 == 1 && !changed) changed = bring_company(pod, shortfall, nodes);
    if (!changed) {
      state_.revert(start);
      changed = clear_a_refuge(pod, shortfall, nodes);
    }
    if (changed && shortfall_again(state_, shortfall).pods < shortfall.pods_in_case) return true;
    state_.revert(start);
  }
  return false;
}

bool Fortifier::rearrange(Meter& meter) {
  for (int cases = 0; cases <= most_cases_rearranged && !meter.spent(); ++cases) {
    const Shortfall shortfall = shortfall_of(state_, 1);
    if (shortfall.pods == 0) return true;
    if (shortfall.pods > few_pods_short || !mend(shortfall, Nodes::kept, tries_among_kept_nodes))
      return false;
  }
  return false;
}

bool Fortifier::fortify(Meter& meter) {
  // Mending one case may spoil another, so moves alone could go round in circles.
  int moves_first = most_cases_rearranged;
  for (int rounds_left = 50 + 2 * state_.problem().node_count(); rounds_left > 0; --rounds_left) {
    const Shortfall shortfall = shortfall_of(state_, 1);
    if (shortfall.pods == 0) return true;
    if (shortfall.pods <= few_pods_short && moves_first-- > 0 &&
        mend(shortfall, Nodes::kept, tries_among_kept_nodes))
      continue;
    if (keep_more_nodes(state_, shortfall)) {
      moves_first = most_cases_rearranged;
    } else if (meter.spent() || !mend(shortfall, Nodes::any, tries_as_a_last_resort)) {
      return false;
    }
  }
  return false;
}

}  // namespace stowage
