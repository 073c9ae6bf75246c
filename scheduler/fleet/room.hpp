#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/node_filter.hpp"
#include "scheduler/simulator.hpp"

namespace stowage {

/// The capacity rule's answers for new work, now and during the chosen plan, kept as a table by resource. A
/// rule that bears on a pod can only lower its counts.
class Room {
 public:
  /// The simulator's problem must outlive it.
  explicit Room(const Simulator& simulator);

  struct Count {
    int nodes = 0;              ///< That pass the fixed rules.
    std::int64_t replicas = 0;  ///< That fit on them.
    int nodes_with_room = 0;
  };

  /// `pod` has no volumes that count. `partition` may be any_partition.
  Count count(const Pod& pod, int partition);

  /// Round-robin, with the chosen plan's released nodes last. Books nothing, and may give fewer than asked
  /// for.
  std::vector<NodeId> assign(const Pod& pod, int partition, int replicas, bool one_per_node);

  /// Also passes the turn on.
  void book(const Pod& pod, NodeId node);

  /// The pod has left the node. A closed node stays closed.
  void give_back(const Pod& pod, NodeId node);

  /// On the nodes that take pods.
  double free(const std::string& resource) const;
  double supply(const std::string& resource) const;

 private:
  struct Column {
    std::vector<double> free;  ///< By node.
    double total_free = 0;
    double supply = 0;
  };

  void fill(Column& column, const std::string& resource, std::span<const Placement* const> stages);
  void fit_into(std::vector<double>& fits, const Pod& pod, int partition, Count& count);

  const Problem& problem_;
  NodeFilter filter_;
  std::map<std::string, Column, std::less<>> columns_;
  NodeSet open_;
  std::vector<bool> released_;  ///< And not reopened.
  std::vector<NodeId> ring_;
  std::vector<std::size_t> seat_;  ///< By node: its position in the ring.
  std::size_t next_ = 0;
  std::vector<double> fits_;
};

}  // namespace stowage
