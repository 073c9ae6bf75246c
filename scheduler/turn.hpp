#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "scheduler/simulator.hpp"

namespace stowage {

inline constexpr int any_partition = -1;

std::vector<NodeId> emptiest_first(const Placement& placement);

/// The nodes with their zones alternating, and otherwise in the order given.
std::vector<NodeId> in_turn(const Placement& placement, const std::vector<NodeId>& nodes);

/// Whose turn it is, among the nodes. It carries on from job to job, also between jobs whose candidates
/// differ.
class Turn {
 public:
  /// Candidate nodes in the order of the turn: zones alternate, and within a zone the emptiest come first.
  struct Ring {
    std::vector<NodeId> nodes;
    std::size_t next = 0;
    std::int64_t last_assign = 0;
  };

  explicit Turn(const Simulator& simulator);

  /// The nodes of a partition that pass a class's fixed rules, and that the chosen plan keeps or else
  /// releases. The reference stays valid.
  Ring& ring(ClassId kind, int partition, bool released);

  /// Where a new round starts: at the next node, or past those that other rings have assigned to meanwhile.
  std::size_t start_of(const Ring& ring) const;

  /// The node at this position has had its turn.
  void pass(Ring& ring, std::size_t position);

 private:
  const Simulator& simulator_;
  std::vector<NodeId> emptiest_first_;
  std::map<std::tuple<int, int, bool>, Ring> rings_;
  std::vector<std::int64_t> last_assign_;  ///< By node.
  std::int64_t assigns_ = 0;
};

}  // namespace stowage
