#include "planner/emptying.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/fingerprint.hpp"
#include "models/confines.hpp"
#include "planner/emptying/attempt.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/reasons_to_keep.hpp"
#include "planner/replay.hpp"
#include "planner/survey.hpp"
#include "planner/waves/sequencer.hpp"

namespace stowage {
namespace {

NodeSet nodes_named(const Snapshot& snapshot, const std::optional<std::vector<std::string>>& names) {
  std::vector<bool> named(snapshot.nodes.size(), !names);
  for (const std::string& name : names.value_or(std::vector<std::string>())) {
    if (const auto node = snapshot.find_node(name)) named[*node] = true;
  }
  return {static_cast<int>(named.size()), [&](NodeId node) { return named[node]; }};
}

/// By pod: where the last preferred move of it goes.
std::vector<NodeId> preferences_of(const Snapshot& snapshot, const std::vector<Move>& moves) {
  std::vector<NodeId> preferred(snapshot.pods.size(), no_node);
  std::map<std::string_view, Move> orphans;
  for (const Move& move : moves) {
    const NodeId to = snapshot.find_node(move.to).value_or(no_node);
    if (const auto pod = snapshot.find_pod(move.pod); pod && !snapshot.pods[*pod].terminating()) {
      preferred[*pod] = snapshot.pods[*pod].node == move.to ? no_node : to;
    } else {
      orphans.try_emplace(move.pod, move).first->second.to = move.to;
    }
  }
  std::multimap<std::pair<std::string_view, std::string_view>, NodeId> spoken_for;
  for (const auto& [name, move] : orphans)
    spoken_for.emplace(std::pair<std::string_view, std::string_view>(move.workload, move.from),
                       snapshot.find_node(move.to).value_or(no_node));
  for (std::size_t id = 0; id < preferred.size() && !spoken_for.empty(); ++id) {
    const Pod& pod = snapshot.pods[id];
    const auto entry = spoken_for.find({pod.workload, pod.node});
    if (preferred[id] != no_node || entry == spoken_for.end() || pod.terminating()) continue;
    preferred[id] = entry->second;
    spoken_for.erase(entry);
  }
  return preferred;
}

/// Why none of the nodes that suit a pod takes it, by rule, with one node's reason for each.
std::string refusals_of(const State& state, PodId pod) {
  const Problem& problem = state.problem();
  std::map<std::string, std::pair<int, std::string>> by_rule;
  for (const NodeId node : problem.eligible_nodes(problem.pod(pod).kind)) {
    const Refusal refusal = state.refusal(pod, node).value();
    auto& [nodes, example] = by_rule[refusal.rule];
    if (nodes++ == 0) example = fmt::format("on {}, {}", problem.snapshot().nodes[node].name, refusal.reason);
  }
  std::vector<std::string> parts;
  parts.reserve(by_rule.size());
  for (const auto& [rule, refused] : by_rule)
    parts.push_back(fmt::format("{} on {} ({})", rule, counted(refused.first, "node"), refused.second));
  return fmt::format("no node takes it: {}", fmt::join(parts, "; "));
}

/// Narrows the nodes down to those that can be emptied together, and notes why it drops each of the others.
class Emptier {
 public:
  Emptier(const Model& whole, const Emptying& request, const Extensions* extensions)
      : whole_(whole),
        snapshot_(whole.problem().snapshot()),
        request_(request),
        extensions_(extensions),
        named_(nodes_named(snapshot_, request.nodes)),
        preferred_(preferences_of(snapshot_, request.preferred)) {
    for (Blocker& blocker : blockers_of(whole.problem())) {
      const NodeId node = snapshot_.find_node(blocker.node).value();
      if (named_.contains(node)) reasons_.emplace(node, std::move(blocker));
    }
    for (const NodeId node : named_.members()) {
      if (const auto held = first_held_on(node)) {
        reasons_.try_emplace(node, *held);
      } else {
        nodes_.push_back(node);
      }
    }
  }

  PlanSteps run() {
    while (!nodes_.empty()) {
      const Confines confines = confines_now();
      const Model model(snapshot_, whole_.problem().settings(), extensions_, &confines);
      std::optional<Outcome> best = best_attempt(model);
      const std::vector<NodeId> occupied = best ? occupied_after(best->steps) : hardest(1);
      if (!occupied.empty()) {
        for (const NodeId node : occupied)
          drop(node, what_keeps(model, best ? best->steps : PlanSteps{}, node));
      } else if (const int excess = best->summary.moves - request_.most_moves.value_or(best->summary.moves);
                 excess > 0) {
        for (const NodeId node : hardest(excess))
          drop(node, {"moves", fmt::format("emptying it too would take more than {} moves",
                                           request_.most_moves.value())});
      } else {
        return std::move(best->steps);
      }
    }
    return do_nothing(whole_).steps;
  }

  void report(const PlanSteps& steps, Emptied& result) const {
    for (const NodeId node : nodes_) result.emptied.push_back(snapshot_.nodes[node].name);
    for (const auto& [node, blocker] : reasons_) {
      if (!std::ranges::binary_search(steps.release, node)) result.left.push_back(blocker);
    }
  }

 private:
  std::optional<Blocker> first_held_on(NodeId node) const {
    const Problem& problem = whole_.problem();
    for (const PodId id : whole_.start().pods_on(node)) {
      if (!problem.pod(id).needs_node || problem.pod(id).movable) continue;
      const Pod& pod = snapshot_.pods[id];
      const Hold hold = problem.holds().on(pod, problem.kind_of(id)).front();
      return Blocker{pod.node, pod.name, std::string(name_of(hold)),
                     problem.holds().detail(hold, pod, problem.kind_of(id))};
    }
    return std::nullopt;
  }

  /// A named node that stays is still no place for more pods, and nothing is taken from it.
  Confines confines_now() const {
    const int count = whole_.problem().node_count();
    const NodeSet sources = nodes_named(snapshot_, request_.sources);
    const NodeSet targets = nodes_named(snapshot_, request_.targets);
    const NodeSet emptied(count, [&](NodeId node) { return std::ranges::binary_search(nodes_, node); });
    return {emptied,
            NodeSet(count,
                    [&](NodeId node) {
                      return emptied.contains(node) || (sources.contains(node) && !named_.contains(node));
                    }),
            NodeSet(count, [&](NodeId node) { return targets.contains(node) && !named_.contains(node); })};
  }

  /// A node that a rule keeps counts as occupied: whoever empties it means to take it away.
  std::vector<NodeId> occupied_after(const PlanSteps& steps) const {
    const Problem& problem = whole_.problem();
    State end(whole_);
    end.adopt(end_of(problem, steps));
    std::vector<NodeId> occupied = nodes_;
    std::erase_if(occupied, [&](NodeId node) {
      const bool never_released = problem.node(node).pinned || problem.node(node).standby;
      return end.placement().tenants(node) == 0 && (never_released || !end.placement().kept(node));
    });
    return occupied;
  }

  std::optional<Outcome> best_attempt(const Model& model) const {
    std::optional<Outcome> best;
    std::tuple<std::size_t, int, int> least;
    int unavoidable = 0;
    for (const NodeId node : nodes_) unavoidable += model.start().tenants(node);
    const int attempts = std::clamp(4000 / (model.problem().pod_count() + 1), 2, 6);
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const bool as_preferred = attempt % 2 == 0 && !request_.preferred.empty();
      const Layout layout = search_emptying(model, nodes_, preferred_, as_preferred,
                                            model.problem().settings().search.seed + attempt);
      const std::optional<Outcome> ordered = sequence(model, layout, Chances::leave);
      std::optional<Outcome> outcome = ordered ? replay(whole_, ordered->steps).outcome : std::nullopt;
      if (!outcome) continue;
      const std::tuple rank(occupied_after(outcome->steps).size(), outcome->summary.moves,
                            changes_in(outcome->steps));
      if (best && rank >= least) continue;
      best = std::move(outcome);
      least = rank;
      if (std::get<0>(rank) == 0 && best->summary.moves == unavoidable) break;
    }
    return best;
  }

  int changes_in(const PlanSteps& steps) const {
    int changes = 0;
    for (const auto& wave : steps.waves)
      changes += static_cast<int>(
          std::ranges::count_if(wave, [&](PlanSteps::Step step) { return preferred_[step.pod] != step.to; }));
    return changes;
  }

  /// The nodes with the most pods, until they have so many together.
  std::vector<NodeId> hardest(int pods) const {
    std::vector<NodeId> nodes = nodes_;
    std::ranges::stable_sort(nodes, std::greater(),
                             [&](NodeId node) { return whole_.start().tenants(node); });
    auto end = nodes.begin();
    for (; end != nodes.end() && pods > 0; ++end) pods -= std::max(1, whole_.start().tenants(*end));
    nodes.erase(end, nodes.end());
    return nodes;
  }

  /// Goes on from where the steps end, and tries to empty the node as well.
  Refusal what_keeps(const Model& model, const PlanSteps& steps, NodeId node) const {
    const Problem& problem = model.problem();
    State state(model);
    state.adopt(end_of(problem, steps));
    std::vector<PodId> pods = movable_on(state.placement(), node);
    sort_by_bulk(problem, pods);
    for (const PodId pod : pods) state.lift(pod);
    for (const PodId pod : pods) {
      const std::span<const NodeId> eligible = problem.eligible_nodes(problem.pod(pod).kind);
      const auto to = std::ranges::find_if(eligible, [&](NodeId other) { return state.admits(pod, other); });
      if (to != eligible.end()) {
        state.put(pod, *to);
      } else if (eligible.empty()) {
        return {"no-other-node", "no node that may receive pods suits it", snapshot_.pods[pod].name};
      } else {
        return {"no-place", refusals_of(state, pod), snapshot_.pods[pod].name};
      }
    }
    state.set_spare(node, false);
    return reasons_to_keep(state).front();
  }

  void drop(NodeId node, const Refusal& why) {
    std::erase(nodes_, node);
    const auto known = reasons_.find(node);
    // A pod that can run nowhere else is the better reason.
    if (known == reasons_.end() || known->second.pod.empty())
      reasons_[node] = {snapshot_.nodes[node].name, why.pod, why.rule, why.reason};
  }

  const Model& whole_;
  const Snapshot& snapshot_;
  const Emptying& request_;
  const Extensions* extensions_;
  NodeSet named_;
  std::vector<NodeId> preferred_;
  std::vector<NodeId> nodes_;  ///< Those still to be emptied, in ascending order.
  std::map<NodeId, Blocker> reasons_;
};

}  // namespace

Emptied plan_emptying(const Snapshot& snapshot, const Settings& settings, const Emptying& request,
                      const Extensions* extensions) {
  require_listed_pods(snapshot, "drain");
  const Model model(snapshot, settings, extensions);
  Emptier emptier(model, request, extensions);
  const PlanSteps steps = emptier.run();
  const RunSummary basis{.settings = settings, .fingerprint = fingerprint_of(snapshot), .plans = {{}}};
  Emptied result{named_plan(basis, roster_of(model.problem()), 0, steps)};
  const Verdict verdict = verify_on(model, result.plan, Scoring::with_exposure);
  result.summary = verdict.summary;
  emptier.report(steps, result);
  note_scores(verdict, result.plan);
  result.plan.notes.blockers = result.left;
  return result;
}

}  // namespace stowage
