#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "models/rule.hpp"

namespace stowage {

/// Whether a controller would make the pod again, on another node, if its own were lost.
bool is_replaced_when_lost(const Problem& problem, PodId pod);

/// The kept nodes that would be lost together, those with the most pods first. Nodes of no known zone count
/// as one zone.
std::vector<std::vector<NodeId>> losses_of(const Placement& placement, Survive extent);

/// A copy of an end state, less its released nodes, on which losses are played through.
///
/// Pods are placed one at a time and never moved again, as a scheduler would: those with the fewest nodes to
/// choose from first, and then the largest. It tries the roomiest node and the tightest, by cpu and by
/// memory.
class Rehearsal {
 public:
  /// How bad it is to leave these pods out. 0 is good enough to stop at.
  using Judge = std::function<int(std::span<const PodId>)>;

  enum class Nodes { kept, all };

  /// `rules` are in step with `end`.
  template <typename Rules>
  Rehearsal(Placement end, const Rules& rules, Nodes nodes = Nodes::kept) : placement_(std::move(end)) {
    for (const auto& rule : rules) rules_.push_back(rule->clone());
    prepare(nodes);
  }

  const Placement& placement() const { return placement_; }

  /// The lost nodes' pods that find no place, in the packing that is judged best. Classes in `put_off` are
  /// also tried last.
  std::vector<PodId> stranded_by(std::span<const NodeId> lost, const Judge& judge,
                                 std::span<const int> put_off = {});

  /// The same for pods that have no node.
  std::vector<PodId> without_room(std::vector<PodId> pods, const Judge& judge,
                                  std::span<const int> put_off = {});

  /// Gives each pod a new place for good, where there is one.
  void rehouse(std::vector<PodId> pods);

  /// In the units of a search's work.
  std::int64_t work() const { return work_; }

 private:
  using Ranked = std::vector<std::pair<Amount, NodeId>>;

  struct Order {
    int column = -1;
    int sign = -1;  ///< -1 takes the roomiest node first.
    Ranked nodes;   ///< The present nodes that take pods, by `sign` times their room.
    std::map<int, std::vector<NodeId>> shortlists;  ///< By shape: the first of those that have room for it.
  };

  /// A node's busiest period, and the room that it has then.
  struct Peak {
    int period = 0;
    std::int32_t room = 0;
  };

  enum class Answer { placed, refused, no_room };

  void prepare(Nodes nodes);
  void rank_nodes();
  void set_present(NodeId node, bool present);
  void change(PodId pod, NodeId node, int by);
  Amount key_of(const Order& order, NodeId node) const;
  Amount request_of(const Order& order, PodId pod) const;
  int shape_of(ClassId kind);
  void sort_for(const Order& order, std::span<const int> put_off, std::vector<PodId>& pods);
  std::span<const Ranked::value_type> large_enough(const Order& order, const Ranked& nodes, PodId pod) const;
  const std::vector<NodeId>& shortlist_for(Order& order, PodId pod);
  bool is_over_at_peak(NodeId node, ClassId kind) const;
  Answer try_on(NodeId node, PodId pod);
  Answer place_by_shortlist(Order& order, PodId pod);
  Answer place_by_rank(const Order& order, PodId pod, Ranked& nodes);
  std::vector<PodId> pack(Order& order, std::vector<PodId> pods);

  Placement placement_;
  std::vector<std::unique_ptr<Rule>> rules_;
  std::vector<bool> present_;
  std::vector<Order> orders_;
  std::vector<Amount> room_;  ///< By node and column, before any loss.
  std::vector<Peak> peaks_;   ///< By node and curve, before any loss.
  std::map<std::vector<Amount>, int> shapes_;
  std::vector<int> shape_of_;  ///< By class. -1 until first needed.
  std::vector<int> choices_;   ///< By refuge: its nodes, lost ones included. -1 until first needed.
  std::map<int, Ranked::value_type>
      bookmarks_;  ///< By shape, in one packing: the first node that may have room.
  std::span<const NodeId> lost_;
  std::int64_t work_ = 0;
};

}  // namespace stowage
