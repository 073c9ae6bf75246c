#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/model.hpp"
#include "models/refusal.hpp"
#include "planner/effort.hpp"

namespace stowage {

/// An end state, apart from any counters.
struct Layout {
  std::vector<NodeId> node_of;  ///< By pod.
  std::vector<NodeId> spare;    ///< Nodes that are kept even if empty.
};

/// A placement under search: its rules, its costs, and a journal by which changes are undone.
/// All changes go through here, and `attempt` is the one place that prices and applies a move.
/// A new node is present, with its daemons, just while it is kept.
class State {
 public:
  struct Cost {
    std::unique_ptr<Term> term;  ///< As of the snapshot's placement.
    double weight = 1;
  };

  using Mark = std::size_t;

  /// Starts as the snapshot, with no node spare. The model must outlive it.
  explicit State(const Model& model, std::vector<Cost> costs = {});

  const Problem& problem() const { return placement_.problem(); }
  const Placement& placement() const { return placement_; }
  std::span<const std::unique_ptr<Rule>> rules() const { return rules_; }

  const Survival* survival() const { return survival_; }
  std::span<const SupplyCeiling> ceilings() const { return ceilings_; }

  // Changes. They check nothing.

  /// Takes a pod off its node. One that is expected to stick leaves its ghost at home, until it is put back.
  void lift(PodId pod);
  void put(PodId pod, NodeId node);
  void set_spare(NodeId node, bool spare);

  /// With true, only the nodes that exist.
  void set_all_spare(bool spare);

  /// Takes a pod off its node, and leaves its room taken until `vacate`, as an eviction does.
  void evict(PodId pod);
  void vacate(PodId pod, NodeId node);

  /// Takes a pod off its node, and leaves its old copy there until `retire`, as starting it first does.
  void detach(PodId pod);
  void retire(PodId pod, NodeId node);

  Layout layout() const;
  void adopt(const Layout& layout);

  Mark mark() const { return journal_.size(); }
  void revert(Mark mark);

  /// Makes all changes so far final. Earlier marks are void.
  void commit() { journal_.clear(); }

  // Questions about a pod that has no node.

  /// Whether it may arrive on the node, under every rule.
  bool admits(PodId pod, NodeId node) const;

  /// Which rule says no, if any.
  std::optional<Refusal> refusal(PodId pod, NodeId node) const;

  /// Whether the node may be its place in an end state. Staying at home is no arrival, so what the snapshot
  /// already breaks there may stay as it is. A fatal node is no home to go back to.
  bool may_rest(PodId pod, NodeId node) const;

  /// The same, room apart.
  bool may_crowd(PodId pod, NodeId node) const;

  /// The fixed rules' part of that, which can be asked of a pod wherever it is.
  bool within_reach(PodId pod, NodeId node) const {
    const PodFacts& facts = problem().pod(pod);
    return problem().candidates(facts.kind).contains(node) ||
           (facts.home == node && problem().node(node).grade != Grade::fatal);
  }

  /// Whether a plan may end here.
  bool settled() const;

  /// The first limit on new nodes that the kept ones pass, or null. A search may go past one on its way.
  const SupplyCeiling* passed_ceiling() const;

  // Costs.

  double cost() const;
  double estimate(const Exchange& exchange) const;

  /// Whether the fixed rules and the requests allow an exchange. Most trials end here.
  bool plausible(const Exchange& exchange) const;

  /// Makes an exchange, which should be plausible, if it is legal, leaves the state settled, and adds less
  /// than `threshold` to the cost.
  bool attempt(const Exchange& exchange, double threshold);

  /// Makes an exchange if it is legal but for room, and leaves the state no less settled.
  bool force(const Exchange& exchange);

  /// The work done so far. Whoever tries a move adds to it.
  Work& work() const { return work_; }

 private:
  struct Change {
    enum class Kind : std::uint8_t { added, removed, made_spare, made_plain, room_taken, room_freed };

    Kind kind;
    PodId pod;
    NodeId node;
  };

  void perform(const Change& change);
  void record(const Change& change);
  void tell(PodId pod, NodeId node, int change);
  void tell_kept(NodeId node, int change);
  bool peers_admit(PodId pod, NodeId node, bool node_rules) const;
  bool undisturbed_home(PodId pod, NodeId node) const;
  bool exchange_if(const Exchange& exchange, bool (State::*allows)(PodId, NodeId) const);

  Placement placement_;
  const Survival* survival_;
  std::span<const SupplyCeiling> ceilings_;
  std::vector<std::unique_ptr<Rule>> rules_;
  std::vector<Cost> costs_;
  std::vector<Tracker*> trackers_;          ///< The rules, and then the costs.
  std::vector<std::uint64_t> trackers_of_;  ///< By class: a bit for each tracker that it concerns.
  std::uint64_t cluster_rules_ = 0;
  std::vector<Change> journal_;
  mutable Work work_ = 0;
};

}  // namespace stowage
