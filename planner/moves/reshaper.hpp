#pragma once

#include <span>
#include <vector>

#include "planner/moves/packer.hpp"

namespace stowage {

/// The moves that change which nodes are kept: empty a node, take one back, and trade some for others.
class Reshaper {
 public:
  Reshaper(State& state, Packer& packer, Random& random);

  /// Makes the kept nodes those of `keep`, as nearly as the rules, the room and the meter allow. `places` is
  /// empty, or has by pod a node to try first or `no_node`. A node is taken back after `patience_a_pod` work
  /// for each pod has made no more room.
  void steer_to(const std::vector<bool>& keep, Meter& meter, std::span<const NodeId> places = {},
                Work patience_a_pod = 10);

  /// By node: what keeping it is thought to be worth. `attempt_any` then often trades nodes of little worth.
  void heed(std::vector<double> worth) { worth_ = std::move(worth); }

  /// Releases `close` and takes back `open`, if that is legal and adds less than `threshold` to the cost.
  bool attempt(std::span<const NodeId> close, std::span<const NodeId> open, double threshold,
               const Meter& meter);

  /// Draws a promising trade and attempts it.
  bool attempt_any(double threshold, const Meter& meter);

  /// Ends the nodes' being spare. They stay kept only if they have a use, or the reserve needs them.
  void let_go(std::span<const NodeId> nodes);

 private:
  bool evacuate(NodeId node);
  void take_back(NodeId node);
  void send_to(std::span<const NodeId> places);
  bool make_room(Meter& meter, Work patience_a_pod);
  NodeId draw_to_close(bool by_worth);
  NodeId draw_to_open(bool by_worth);
  void count_free_room();
  bool room_remains(std::span<const NodeId> close, std::span<const NodeId> open) const;

  State& state_;
  Packer& packer_;
  Random& random_;
  std::vector<std::vector<PodId>> natives_;  ///< By node: the movable pods whose home it is.
  std::vector<double> free_;                 ///< By column, on the kept nodes.
  std::vector<NodeId> released_;             ///< Those that could be of use.
  std::vector<double> worth_;
};

}  // namespace stowage
