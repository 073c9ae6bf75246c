#pragma once

#include <functional>
#include <limits>
#include <list>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "scheduler/turn.hpp"

namespace stowage {

/// Each workload's pods, Terminating ones apart.
std::vector<std::vector<PodId>> pods_by_workload(const Problem& problem);

/// Assigns one workload's pods round-robin: no node gets another while a candidate with fewer would take it.
/// The chosen plan's released nodes come only after all the others, and one at a time. The simulator must not
/// change otherwise meanwhile.
class RoundRobin {
 public:
  struct Terms {
    int partition = any_partition;
    int most_per_node = std::numeric_limits<int>::max();
    std::function<bool(NodeId)> suits;  ///< May be empty. Asked once a node.
  };

  /// `siblings` are counted where they are now.
  RoundRobin(Simulator& simulator, Turn& turn, std::span<const PodId> siblings, Terms terms);

  /// Moves or places the pod, unless no node takes it.
  bool assign(PodId pod);

  /// Lets the turn carry on from the last pod assigned. Leave it out for a trial.
  void pass_turn();

  int replicas_on(NodeId node) const;

 private:
  /// How far the assignment has gone round one ring.
  struct Round {
    Turn::Ring* ring = nullptr;
    std::size_t start = 0;
    std::size_t seen = 0;
    std::map<int, std::list<std::size_t>> by_replicas;  ///< The positions seen that may yet take a pod.
    std::list<std::size_t> untouched;                   ///< Those of released nodes that have had no arrival.
  };

  bool assign_in(Round& round, PodId pod);
  bool assign_among(Round& round, int replicas, PodId pod);
  bool assign_among(Round& round, std::list<std::size_t>& positions, PodId pod);
  bool assign_to_unseen(Round& round, PodId pod);
  Simulator::Answer offer(Round& round, std::size_t position, PodId pod);

  Simulator& simulator_;
  Turn& turn_;
  Terms terms_;
  std::unordered_map<NodeId, int> replicas_;
  ClassId kind_ = -1;
  bool exhausted_ = false;
  std::vector<Round> rounds_;  ///< For `kind_`.
  std::vector<std::pair<Turn::Ring*, std::size_t>> assigned_;
};

}  // namespace stowage
