#pragma once

#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// What a queue has of one partition. Its use includes that of the queues under it, and the root's that of
/// all pods. Each map has every resource of the cluster's nodes.
struct QueueStanding {
  std::string queue;  ///< Its path.
  int depth = 0;      ///< 0 for the root.
  bool accessible = true;
  bool stopped = false;

  double guarantee_share = 0;  ///< Of the partition. For fixed amounts, of its memory.
  double maximum_share = 0;
  Resources guarantee;
  Resources maximum;
  Resources used;  ///< By work that asks for the partition, or is in it for another reason than a loan.
  Resources over_guarantee;  ///< The part of that which is idle room of other queues.
  Resources borrowed;        ///< By unlabelled work, in a non-exclusive partition.
};

struct PartitionStanding {
  std::string label;  ///< Empty for the default partition.
  bool exclusive = true;
  int nodes = 0;
  int waiting = 0;                    ///< The Pending pods that ask for it by its label.
  std::vector<QueueStanding> queues;  ///< Each after its parent.
};

struct QueueReport {
  std::vector<PartitionStanding> partitions;  ///< The default one, and then by label.
  std::vector<std::string> warnings;
};

/// Throws InputError when the snapshot and the settings do not go together.
QueueReport queue_standings(const Snapshot& snapshot, const Settings& settings);

}  // namespace stowage
