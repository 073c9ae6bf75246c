#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/resources.hpp"

// Partitions and queues, as in YARN's CapacityScheduler. docs/queues.md describes them.

namespace stowage {

/// The labels by which a pod names its queue, and the partition that it asks for.
inline constexpr std::string_view queue_label = "stowage/queue";
inline constexpr std::string_view partition_label = "stowage/partition";

struct PartitionSettings {
  std::string node_label;     ///< The label whose value is a node's partition. Empty for no partitions.
  std::string default_value;  ///< A value of it that means the default partition, as its absence does.
  std::vector<std::string> non_exclusive;  ///< Those that lend idle room to unlabelled work.

  bool operator==(const PartitionSettings&) const = default;
};

/// What a queue has of one partition.
struct QueueShare {
  /// Of its parent's guarantee. With none, in the default partition it is an equal part of what its siblings
  /// leave, and elsewhere 0.
  std::optional<double> capacity;
  double maximum = 1;  ///< Of its parent's maximum.

  Resources fixed_capacity;  ///< Where it is not empty, it replaces `capacity`.
  Resources fixed_maximum;   ///< Applies beside `maximum`.

  bool operator==(const QueueShare&) const = default;
};

struct Queue {
  std::string name;  ///< Has no period.

  /// The partitions that it may use beside the default one, or "*" for all. With none, its parent's.
  std::optional<std::vector<std::string>> labels;
  std::string default_label;  ///< For work that names none. When empty, its parent's if it may use that.
  bool stopped = false;       ///< It takes no new job.

  QueueShare share;                              ///< In the default partition.
  std::map<std::string, QueueShare> partitions;  ///< By label. "*" stands for those not listed.
  std::vector<Queue> queues;                     ///< Only a queue without any takes work.

  bool operator==(const Queue&) const = default;
};

/// Room that a queue holds through work which the snapshot does not list.
struct QueueUse {
  std::string queue;      ///< Its path: "root.sales.reports".
  std::string partition;  ///< Empty for the default one.
  Resources used;

  bool operator==(const QueueUse&) const = default;
};

}  // namespace stowage
