#pragma once

#include <span>
#include <vector>

#include "planner/random.hpp"
#include "planner/state.hpp"

namespace stowage {

/// Finds places for pods on the kept nodes, making room where there is none.
///
/// A pod that fits nowhere is *crowded* onto the node that it overfills least, under all other rules.
/// `relieve` then trades pods between nodes until none is overfull. Until it succeeds the state is not a
/// legal one.
class Packer {
 public:
  /// `scale` is what a typical move costs: see `scale_of`.
  Packer(State& state, Random& random, double scale);

  /// A barred node is given no pod.
  void bar(NodeId node, bool barred) { nodes_[node].barred = barred; }

  /// An invited node is always among the candidates, until `reset`. It must be kept.
  void invite(NodeId node) { invited_.push_back(node); }

  /// Says that these pods are about to be placed. Until `reset`, a place is then the better the less room it
  /// spoils for the others, and a pod is crowded only when no node at all has room for it.
  void expect(std::span<const PodId> pods);

  /// The cheapest legal place, of about `candidates` tried, for a pod that has no node. `no_node` when there
  /// is none.
  NodeId best_fit(PodId pod, int candidates);

  /// The same among the released nodes, all of which are tried.
  NodeId best_released(PodId pod);

  /// Puts a pod that has no node on its best fit, or else crowds it in. False when the rules allow neither.
  bool place(PodId pod, int candidates);

  /// Places pods that have no node, the bulkiest first. One that needs another's company waits for it.
  bool place_all(std::vector<PodId> pods, int candidates);

  /// Whether the node may be crowded further. That stops well before its 32-bit curves could overflow.
  bool has_headroom(NodeId node) const;

  /// Puts a pod on a node, whether or not it fits.
  void crowd(PodId pod, NodeId node);

  /// True once no node is overfull. Gives up when the meter is spent, or after `patience` work with no
  /// progress.
  bool relieve(Meter& meter, Work patience);

  /// Moves a pod from one of the worst overfull nodes to where it fits, on a released node if need be.
  bool spill();

  /// The sum of the nodes' overloads, as of the last `relieve`.
  double strain() const { return strain_; }
  bool strained() const { return !strained_.empty(); }

  /// Forgets the overfull and the invited nodes. Call it after reverting the state.
  void reset();

 private:
  struct Slot {
    double overload = 0;
    int stalls = 0;
    bool listed = false;
    bool barred = false;
  };

  struct Trade {
    Exchange exchange;
    double score = 0;
  };

  template <typename Visit>
  void for_candidates(PodId pod, int candidates, Visit visit);
  bool open_to(PodId pod, NodeId node) const;
  double room_spoilt(ClassId kind, NodeId node) const;
  NodeId any_fit(PodId pod);
  NodeId draw_partner(PodId pod);
  NodeId draw_roomy_partner(PodId pod, int column);
  int shortest_column(NodeId node) const;
  void review(NodeId node);
  void review_all();
  void price_trades(PodId pod, NodeId from, NodeId to, Trade& best);
  void ease(NodeId node);

  State& state_;
  Random& random_;
  double scale_;
  std::vector<Slot> nodes_;
  std::vector<NodeId> strained_;
  std::vector<NodeId> stalled_;
  std::vector<NodeId> invited_;
  std::vector<std::pair<int, double>> per_mean_pod_;  ///< Columns, and 1 / what the mean expected pod asks.
  std::vector<bool> fits_nowhere_;                    ///< By class, while pods are expected.
  double strain_ = 0;
};

}  // namespace stowage
