#include "scheduler/rebalance.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "models/refusal.hpp"
#include "planner/survey.hpp"
#include "scheduler/finish.hpp"
#include "scheduler/heat.hpp"
#include "scheduler/obstacles.hpp"
#include "scheduler/round_robin.hpp"

namespace stowage {
namespace {

class Cooler {
 public:
  Cooler(Simulator& simulator, const Balance& balance, std::size_t most_moves)
      : simulator_(simulator),
        problem_(simulator.problem()),
        balance_(balance),
        turn_(simulator),
        moves_left_(most_moves) {
    for (NodeId node = 0; node < problem_.node_count(); ++node) {
      loads_.push_back(heat_of(simulator.placement(), node).share);
      by_load_.emplace(simulator.released(node), loads_[node], node);
      if (is_hot(node) && problem_.node(node).grade != Grade::fatal) hot_.push_back(node);
    }
    std::ranges::stable_sort(hot_, std::greater(), [&](NodeId node) { return loads_[node]; });
  }

  /// A node that has cooled can receive, and a move can make way for another, so it goes on until none helps.
  void run() {
    for (bool progress = true; progress;) {
      progress = false;
      for (const NodeId node : hot_) progress |= cool(node);
    }
  }

  std::vector<HotNode> report(const Placement& start) {
    std::vector<HotNode> nodes;
    for (const NodeId node : hot_) {
      const Heat before = heat_of(start, node);
      const int column = is_hot(node) ? heat_of(simulator_.placement(), node).column : before.column;
      HotNode& hot = nodes.emplace_back(problem_.snapshot().nodes[node].name,
                                        problem_.sizes().columns()[column].name, before.share, loads_[node]);
      for (const PodId pod : start.pods_on(node))
        hot.moves += simulator_.placement().node_of(pod) == node ? 0 : 1;
      hot.stays_hot = is_hot(node);
      if (hot.stays_hot) explain(node, hot);
    }
    return nodes;
  }

 private:
  bool is_hot(NodeId node) const { return is_above(loads_[node], balance_.threshold); }

  /// Why a pod is set aside. Empty when it is not.
  std::string_view hold_on(PodId id) const {
    const PodFacts& facts = problem_.pod(id);
    const Pod& pod = problem_.snapshot().pods[id];
    if (!facts.movable) return name_of(problem_.holds().on(pod, problem_.kind_of(id)).front());
    // Its room would stay taken.
    if (facts.ghost != no_pod) return "finalizer";
    // Its workload has at most one Ready pod, and is in no state to be disturbed.
    const bool fragile = !pod.ready && problem_.workloads()[problem_.kind_of(id).workload].ready < 2;
    return fragile && !problem_.settings().allow.holds.contains(Hold::sole_replica) ? "not-ready" : "";
  }

  /// The node's pods that add to a resource in which it is hot, heaviest first in the hottest such resource.
  std::vector<PodId> heaviest_first(NodeId node) const {
    const std::vector<Heat> spots = hot_spots_of(simulator_.placement(), node, balance_.threshold);
    std::vector<std::pair<std::vector<double>, PodId>> weighed;
    for (const PodId pod : simulator_.placement().pods_on(node)) {
      std::vector<double> relief;
      relief.reserve(spots.size());
      for (const Heat& spot : spots)
        relief.push_back(-load_at(problem_.sizes(), problem_.pod(pod).kind, spot));
      if (std::ranges::any_of(relief, [](double each) { return each < 0; }))
        weighed.emplace_back(relief, pod);
    }
    std::ranges::sort(weighed);
    std::vector<PodId> pods;
    pods.reserve(weighed.size());
    for (const auto& [relief, pod] : weighed) pods.push_back(pod);
    return pods;
  }

  bool cool(NodeId node) {
    std::set<ClassId> homeless;
    const auto sheds = [&](PodId pod) {
      if (!hold_on(pod).empty() || homeless.contains(problem_.pod(pod).kind)) return false;
      const bool moved = rehouse(pod);
      if (!moved) homeless.insert(problem_.pod(pod).kind);
      return moved;
    };
    bool any = false;
    for (; moves_left_ > 0 && is_hot(node) && std::ranges::any_of(heaviest_first(node), sheds); --moves_left_)
      any = true;
    return any;
  }

  bool is_cool_enough(NodeId node) const {
    return !balance_.receivers_under || loads_[node] < *balance_.receivers_under;
  }

  bool stays_cool(NodeId node, PodId pod) const {
    const auto heats = [&](const Placement& placement) {
      const ClassId in = placement.node_of(pod) == node ? problem_.sizes().nothing() : problem_.pod(pod).kind;
      return is_above(heat_of(placement, node, in).share, balance_.threshold);
    };
    return !is_hot(node) && !heats(simulator_.placement()) && !heats(simulator_.final_placement());
  }

  bool rehouse(PodId pod) {
    const NodeId from = simulator_.placement().node_of(pod);
    const auto suits = [&](NodeId node) {
      return problem_.eligible(problem_.pod(pod).kind).contains(node) && is_cool_enough(node) &&
             stays_cool(node, pod);
    };
    if (balance_.receivers_under) {
      RoundRobin round_robin(simulator_, turn_, {}, {.suits = suits});
      if (!round_robin.assign(pod)) return false;
      round_robin.pass_turn();
    } else if (std::ranges::none_of(by_load_, [&](const auto& entry) {
                 const NodeId node = std::get<NodeId>(entry);
                 return suits(node) && simulator_.try_move(pod, node) == Simulator::Answer::yes;
               })) {
      return false;
    }
    weigh(from);
    weigh(simulator_.placement().node_of(pod));
    return true;
  }

  void weigh(NodeId node) {
    by_load_.erase({simulator_.released(node), loads_[node], node});
    loads_[node] = heat_of(simulator_.placement(), node).share;
    by_load_.emplace(simulator_.released(node), loads_[node], node);
  }

  void explain(NodeId node, HotNode& hot) {
    for (const PodId pod : heaviest_first(node)) {
      if (const std::string_view hold = hold_on(pod); !hold.empty()) {
        ++hot.held[std::string(hold)];
      } else if (moves_left_ == 0) {
        ++hot.held["survive"];
      } else if (hot.homeless++ == 0) {
        hot.heaviest = problem_.snapshot().pods[pod].name;
        hot.obstacles = obstacles_to(simulator_, pod, [&](NodeId other) {
          if (is_hot(other)) return Refusal{"threshold", "the node is hot itself"};
          return Refusal{"threshold", is_cool_enough(other) ? "the pod would make it hot"
                                                            : "the node is too busy to receive"};
        });
      }
    }
  }

  Simulator& simulator_;
  const Problem& problem_;
  Balance balance_;
  Turn turn_;
  std::size_t moves_left_;
  std::vector<double> loads_;
  std::set<std::tuple<bool, double, NodeId>> by_load_;  ///< The chosen plan's released nodes come last.
  std::vector<NodeId> hot_;
};

}  // namespace

Rebalanced rebalance(const Snapshot& snapshot, const Settings& settings, const Balance& balance,
                     const SchedulerControl& control) {
  require_listed_pods(snapshot, "rebalance");
  if (!(balance.threshold > 0))
    throw InputError(fmt::format("the threshold is {}, and must be above 0", balance.threshold));
  const Model model(snapshot, within_limits_of(control.guide, settings), control.extensions);
  std::vector<std::string> warnings = warnings_about(model.problem());
  const Guidance guidance = guidance_of(model.problem(), snapshot, control.guide, warnings);
  // Only the end of a plan shows whether it survives a loss. Where it does not, its first moves may.
  for (auto most_moves = std::numeric_limits<std::size_t>::max();;) {
    Simulator simulator(model, guidance, true);
    Cooler cooler(simulator, balance, most_moves);
    cooler.run();
    auto scheduled = finish(snapshot, model, simulator, {}, control.extensions, Urgency::can_wait);
    if (!scheduled && model.survival() != nullptr && !simulator.steps().empty()) {
      most_moves = simulator.steps().size() * 3 / 4;
      continue;
    }
    Rebalanced result{std::move(scheduled).value(), cooler.report(model.start())};
    result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
    return result;
  }
}

}  // namespace stowage
