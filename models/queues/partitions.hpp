#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/snapshot.hpp"
#include "models/ids.hpp"

namespace stowage {

inline constexpr int default_partition = 0;

/// The nodes, divided by their partition label. The labels follow the default partition in sorted order.
class Partitions {
 public:
  Partitions(const Snapshot& snapshot, const PartitionSettings& settings);

  int count() const { return static_cast<int>(labels_.size()); }
  int of(NodeId node) const { return of_node_[node]; }

  /// Empty for the default partition.
  const std::string& label(int partition) const { return labels_[partition]; }

  /// Whether it lends idle room to unlabelled work.
  bool lends(int partition) const { return lends_[partition]; }

  /// None when no node has the label.
  std::optional<int> find(std::string_view label) const;

  /// "the default partition", or "partition gpu".
  std::string describe(int partition) const;

 private:
  std::string default_value_;
  std::vector<std::string> labels_;
  std::vector<bool> lends_;
  std::vector<int> of_node_;
};

}  // namespace stowage
