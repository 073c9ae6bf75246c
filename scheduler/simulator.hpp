#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "models/queues/ledger.hpp"
#include "models/refusal.hpp"
#include "planner/steps/interpreter.hpp"
#include "scheduler/guidance.hpp"

namespace stowage {

/// The cluster on which a scheduler makes its moves, one at a time. A move must be legal now, and also at
/// every stage of what the chosen plan has still to do, so that the two can be carried out in either order.
class Simulator {
 public:
  enum class Answer {
    yes,
    not_now,  ///< Placing other replicas may change that.
    never     ///< Further arrivals cannot help.
  };

  struct Mark {
    std::size_t moves = 0;
    std::vector<State::Mark> states;
  };

  /// Both must outlive it. When `careful`, every move must leave a state in which a plan could end.
  Simulator(const Model& model, const Guidance& guidance, bool careful);

  const Problem& problem() const { return now().problem(); }
  const Placement& placement() const { return now().placement(); }
  std::span<const std::unique_ptr<Rule>> rules() const { return now().rules(); }
  const QueueLedger& ledger() const { return ledger_; }

  /// Now, and at each stage of the chosen plan.
  std::vector<const Placement*> placements() const;

  /// Once the chosen plan has ended too.
  const Placement& final_placement() const { return states_.back().placement(); }

  bool released(NodeId node) const { return guidance_.released[node]; }

  /// Moves or places the pod, if it may go there.
  Answer try_move(PodId pod, NodeId node);

  /// Which rule keeps the pod off the node, if any.
  std::optional<Refusal> refusal(PodId pod, NodeId node);

  /// Takes back the placing of a Pending pod. Later moves may have relied on it.
  void withdraw(PodId pod);

  Mark mark() const;
  void revert(const Mark& mark);

  /// The moves that stand, in order.
  std::vector<PlanSteps::Step> steps() const;

  /// Why the rest of the chosen plan can no longer follow these moves as it is, if it cannot.
  std::optional<std::string> conflict_with_guide();

 private:
  struct Entry {
    PodId pod;
    NodeId from;
    NodeId to;
  };

  const State& now() const { return states_.front(); }
  State& add_state(const Model& model, std::size_t ended, std::size_t begun);
  void add_stages(const Model& model);
  void add_end(const Model& model);
  const Rule* spoilt_at_end() const;
  void book(const Entry& entry, int change);
  Answer try_in(State& state, PodId pod, NodeId node) const;

  const Guidance& guidance_;
  std::vector<std::vector<Step>> guide_steps_;  ///< Of its waves.
  bool careful_;
  std::deque<State> states_;  ///< Now, and with a chosen plan its stages and its end.
  std::vector<const Rule*> sound_at_end_;
  QueueLedger ledger_;
  std::vector<Entry> log_;
  std::vector<State::Mark> before_move_;
};

}  // namespace stowage
