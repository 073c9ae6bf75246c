#include "planner/waves/sequencer.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cluster/platform.hpp"
#include "models/scopes.hpp"
#include "planner/duties.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/resilience.hpp"
#include "planner/waves/deadlocks.hpp"
#include "planner/waves/rematch.hpp"
#include "planner/waves/wave_builder.hpp"

namespace stowage {
namespace {

class Sequencer {
 public:
  Sequencer(const Model& model, const Layout& end)
      : model_(model),
        problem_(model.problem()),
        state_(model),
        end_(end),
        target_(end.node_of),
        detours_(problem_.pod_count()),
        incoming_(problem_.node_count()),
        wanted_(problem_.node_count()) {
    state_.set_all_spare(true);
    for (NodeId node = 0; node < problem_.node_count(); ++node) wanted_[node] = problem_.node(node).pinned;
    for (const NodeId node : end.spare) wanted_[node] = true;
    for (PodId pod = 0; pod < problem_.pod_count(); ++pod) {
      if (target_[pod] != no_node && problem_.pod(pod).needs_node) wanted_[target_[pod]] = true;
      if (target_[pod] == problem_.pod(pod).home) continue;
      (target_[pod] == no_node ? done_.cleanup : waiting_).push_back(pod);
    }
    for (const PodId pod : done_.cleanup)
      take_effect(Step{StepKind::clear, pod, problem_.pod(pod).home, no_node}, state_);
    sort_by_bulk(problem_, waiting_);
    if (problem_.settings().waves.moves == 0) return;
    // Small waves empty one node after another, so a plan that is stopped half-way has saved something.
    std::ranges::stable_sort(waiting_, {}, [&](PodId pod) {
      const NodeId home = problem_.pod(pod).home;
      const bool duty = home == no_node || problem_.node(home).grade == Grade::fatal;
      return std::tuple(!duty, !duty && wanted_[home], duty ? 0 : home);
    });
  }

  void run(bool seize_chances) {
    for (const PodId pod : waiting_) ++waiting_by_lot_[lot_of(pod)];
    while (!waiting_.empty()) {
      WaveBuilder wave(state_);
      const std::vector<PodId> blocked = add_direct_moves(wave);
      if (wave.size() * 16 < blocked.size()) {
        count_incoming();
        break_deadlocks(state_, blocked, target_, [&](PodId pod) { return step_aside(wave, pod); });
      }
      if (wave.size() == 0) {
        for (const PodId pod : blocked) rescue(wave, pod);
      }
      if (wave.size() == 0) break;
      finish(wave);
      forget_arrived();
    }
    while (seize_chances && add_wave_of_duties()) {
    }
    state_.set_all_spare(false);
    for (const NodeId node : end_.spare) state_.set_spare(node, true);
    for (const Standby& standby : problem_.standbys()) state_.set_spare(standby.node, true);
    // A dropped move may have left a node empty that the reserve counted on.
    for (NodeId node = 0; node < problem_.node_count() && !state_.settled(); ++node) {
      if (wanted_[node]) state_.set_spare(node, true);
    }
  }

  State& state() { return state_; }

  /// New nodes that only stand by come in a wave of their own, where they can upset no move.
  Outcome outcome() {
    const std::size_t waves = done_.waves.size();
    for (NodeId node = problem_.existing_count(); node < problem_.node_count(); ++node) {
      if (!state_.placement().kept(node) ||
          std::ranges::count(done_.provision, node, &PlanSteps::NewNode::node) > 0)
        continue;
      done_.waves.resize(waves + 1);
      add_to(done_, {StepKind::provision, no_pod, no_node, node});
    }
    return conclude(model_, state_.placement(), std::move(done_));
  }

 private:
  void finish(WaveBuilder& wave) {
    done_.waves.push_back(wave.finish());
    for (const Step& addition : wave.additions()) add_to(done_, addition);
  }

  /// Pods of one lot use up the same allowances. Pending pods use none.
  std::pair<ClassId, bool> lot_of(PodId pod) const {
    if (problem_.pod(pod).home == no_node) return {-1, false};
    return {problem_.pod(pod).kind, problem_.mobility(pod).ways.by_starting_first};
  }

  void forget_arrived() {
    const auto arrived = [&](PodId pod) {
      if (state_.placement().node_of(pod) != target_[pod]) return false;
      if (const auto lot = waiting_by_lot_.find(lot_of(pod)); --lot->second == 0) waiting_by_lot_.erase(lot);
      return true;
    };
    const auto end = waiting_.begin() + tried_;
    waiting_.erase(std::remove_if(waiting_.begin(), end, arrived), end);
  }

  /// Returns the pods that their workloads could spare but their targets refused.
  std::vector<PodId> add_direct_moves(WaveBuilder& wave) {
    std::vector<PodId> blocked;
    const auto must_wait = [&](PodId pod) { return !wave.can_spare(pod) || !wave.can_receive(target_[pod]); };
    // A few large workloads may need thousands of small waves, so a wave stops looking once none can spare
    // more.
    const bool few_lots = waiting_by_lot_.size() <= 16;
    std::set<std::pair<ClassId, bool>> spent;
    for (tried_ = 0;
         tried_ < std::ssize(waiting_) && !wave.is_full() && spent.size() < waiting_by_lot_.size();
         ++tried_) {
      const PodId pod = waiting_[tried_];
      if (!must_wait(pod)) {
        if (!wave.add(pod, target_[pod])) blocked.push_back(pod);
      } else if (few_lots && wave.has_spared_all_like(pod)) {
        spent.insert(lot_of(pod));
      }
    }
    // One step can clear the way for another in the same wave, by affinity or spread.
    for (std::size_t pass = 1, before = 0; pass < 3 && wave.size() != before; ++pass) {
      before = wave.size();
      std::erase_if(blocked, [&](PodId pod) { return must_wait(pod) || wave.add(pod, target_[pod]); });
    }
    std::erase_if(blocked, must_wait);
    return blocked;
  }

  void count_incoming() {
    std::ranges::fill(incoming_, 0);
    for (const PodId pod : waiting_)
      incoming_[target_[pod]] += state_.placement().node_of(pod) != target_[pod] ? 1 : 0;
  }

  /// Adds a step to some eligible node that `suits`, in the pod's own zone if it can. Returns that node.
  template <typename Suits>
  NodeId add_anywhere(WaveBuilder& wave, PodId pod, Suits suits) {
    const std::span<const NodeId> nodes = problem_.candidate_nodes(problem_.pod(pod).kind);
    const NodeId from = state_.placement().node_of(pod);
    for (const bool near : {true, false}) {
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const NodeId node = nodes[(cursor_ + i) % nodes.size()];
        const bool is_near = from == no_node || problem_.node(node).zone == problem_.node(from).zone;
        if (is_near != near || (problem_.is_new(node) && !wanted_[node]) || !suits(node) ||
            !wave.add(pod, node))
          continue;
        cursor_ += i;
        return node;
      }
    }
    return no_node;
  }

  bool step_aside(WaveBuilder& wave, PodId pod) {
    if (detours_[pod] >= 1 || problem_.pod(pod).ghost != no_pod || !wave.can_spare(pod)) return false;
    // A pod could not be evicted again from an opted-out node. And by going to another architecture, it might
    // take away the proof that it runs on its target's.
    const std::vector<Node>& nodes = problem_.snapshot().nodes;
    const bool any_architecture = problem_.kind_of(pod).needs.architectures.empty();
    const NodeId home = problem_.pod(pod).home;
    // Nor could it be from a pool in which the config holds it.
    const bool any_pool = home == no_node || !has_scopes_by_pool(problem_.settings());
    const auto usable = [&](NodeId node) {
      return node != target_[pod] && !nodes[node].do_not_disrupt &&
             (any_pool || nodes[node].pool == nodes[home].pool) &&
             (any_architecture || architecture_of(nodes[node]) == architecture_of(nodes[target_[pod]]));
    };
    const bool moved =
        add_anywhere(wave, pod, [&](NodeId node) { return incoming_[node] == 0 && usable(node); }) !=
            no_node ||
        add_anywhere(wave, pod, usable) != no_node;
    detours_[pod] += moved ? 1 : 0;
    return moved;
  }

  /// Finds another target for a pod that cannot reach its own, and that is a duty or on a node to be
  /// released.
  void rescue(WaveBuilder& wave, PodId pod) {
    const NodeId from = state_.placement().node_of(pod);
    const bool duty = from == no_node || problem_.node(from).grade == Grade::fatal;
    if ((!duty && wanted_[from]) || !wave.can_spare(pod)) return;
    NodeId to = add_anywhere(wave, pod, [&](NodeId node) { return wanted_[node]; });
    if (to == no_node && duty) to = add_anywhere(wave, pod, [](NodeId) { return true; });
    if (to != no_node) target_[pod] = to;
  }

  /// The moves may have opened a place for a pod that had none. Returns whether any took one.
  bool add_wave_of_duties() {
    std::vector<PodId> left;
    for (const PodId pod : problem_.movable()) {
      const NodeId node = state_.placement().node_of(pod);
      if (node == no_node || problem_.node(node).grade == Grade::fatal) left.push_back(pod);
    }
    sort_by_duty(problem_, left);
    WaveBuilder wave(state_);
    std::vector<bool> hopeless(problem_.class_count());
    for (const PodId pod : left) {
      if (hopeless[problem_.pod(pod).kind] || !wave.can_spare(pod)) continue;
      hopeless[problem_.pod(pod).kind] =
          add_anywhere(wave, pod, [&](NodeId node) { return wanted_[node]; }) == no_node &&
          add_anywhere(wave, pod, [](NodeId) { return true; }) == no_node;
    }
    if (wave.size() == 0) return false;
    finish(wave);
    return true;
  }

  const Model& model_;
  const Problem& problem_;
  State state_;
  const Layout& end_;
  std::vector<NodeId> target_;
  std::vector<int> detours_;
  std::vector<int> incoming_;  ///< By node: the pods that have yet to arrive.
  std::vector<bool> wanted_;   ///< By node: kept in the end state.
  std::vector<PodId> waiting_;
  std::map<std::pair<ClassId, bool>, int> waiting_by_lot_;
  std::ptrdiff_t tried_ = 0;  ///< How many of the waiting pods the last wave looked at.
  PlanSteps done_;
  std::size_t cursor_ = 0;
};

/// Sends home the pods that an unsettled rule blames. False when there are none.
bool withdraw_blamed(const State& reached, Layout& end) {
  const Problem& problem = reached.problem();
  bool any = false;
  for (const auto& rule : reached.rules()) {
    if (rule->settled(reached.placement())) continue;
    for (const PodId pod : problem.movable()) {
      const PodFacts& facts = problem.pod(pod);
      if (end.node_of[pod] == facts.home || !rule->blames(facts.kind)) continue;
      end.node_of[pod] = facts.home;
      any = true;
    }
  }
  return any;
}

}  // namespace

std::optional<Outcome> sequence(const Model& model, Layout end, Chances chances) {
  rematch(model.problem(), end);
  for (int attempt = 0; attempt < 5; ++attempt) {
    Sequencer sequencer(model, end);
    sequencer.run(attempt == 0 && chances == Chances::seize);
    if (State& reached = sequencer.state(); reached.settled()) {
      const bool may_end = keep_enough_nodes(reached) && reached.passed_ceiling() == nullptr;
      return may_end ? std::optional(sequencer.outcome()) : std::nullopt;
    }
    if (attempt > 0 && !withdraw_blamed(sequencer.state(), end)) break;
  }
  return std::nullopt;
}

}  // namespace stowage
