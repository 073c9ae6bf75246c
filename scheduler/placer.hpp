#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scheduler/round_robin.hpp"
#include "scheduler/scheduling.hpp"

namespace stowage {

/// Decides in which order jobs are assigned, and in which partitions.
class Placer {
 public:
  /// A job's new replicas: Pending, and ours to place. There is at least one.
  struct Hand {
    std::vector<PodId> pods;
    bool gang = false;
    bool one_per_node = false;
    int partition = any_partition;  ///< Set with its first replica.
    int placed = 0;
  };

  /// Why a job's next replica has no place.
  struct Shortfall {
    int room_for = 0;  ///< The replicas that would fit, which for a gang is more than it has placed.
    std::vector<Obstacle> obstacles;
  };

  /// With `may_resettle`, an unlabelled job that fits only in part may move whole to a partition that lends
  /// room.
  Placer(Simulator& simulator, std::span<Hand> hands, bool may_resettle);

  void run();
  Shortfall shortfall_of(Hand& hand);

 private:
  /// How far one assignment may go.
  struct Portion {
    /// It stays within the guarantee of the queue so many levels above the job's own.
    std::optional<int> levels;
    int most = std::numeric_limits<int>::max();
  };

  const PodClass& kind_of(const Hand& hand) const { return simulator_.problem().kind_of(hand.pods.front()); }
  std::vector<int> partitions_of(const Hand& hand, bool borrowed) const;
  int guarantor_of(const Hand& hand, int levels) const;
  RoundRobin round_robin_for(const Hand& hand, int partition);
  int assign(const Hand& hand, RoundRobin& round_robin, int partition, Portion portion);
  std::pair<int, int> roomiest(const Hand& hand, std::span<const int> partitions);
  bool settle(Hand& hand, int partition, Portion portion);
  bool serve(Hand& hand, Portion portion);
  bool serve_all(std::optional<int> levels);
  bool borrow(Hand& hand);

  Simulator& simulator_;
  Turn turn_;
  std::vector<Hand*> hands_;  ///< By priority, and then as given.
  bool may_resettle_;
  std::vector<std::vector<PodId>> siblings_;
};

}  // namespace stowage
