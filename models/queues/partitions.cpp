#include "models/queues/partitions.hpp"

#include <algorithm>
#include <set>

namespace stowage {

Partitions::Partitions(const Snapshot& snapshot, const PartitionSettings& settings)
    : default_value_(settings.default_value) {
  const auto label_of = [&](const Node& node) {
    const auto found = node.labels.find(settings.node_label);
    return found == node.labels.end() || found->second == default_value_ ? std::string_view()
                                                                         : std::string_view(found->second);
  };
  std::set<std::string_view> labels = {""};
  for (const Node& node : snapshot.nodes) labels.insert(label_of(node));
  for (const std::string_view label : labels) {
    labels_.emplace_back(label);
    lends_.push_back(!label.empty() && std::ranges::count(settings.non_exclusive, label) > 0);
  }
  for (const Node& node : snapshot.nodes) of_node_.push_back(find(label_of(node)).value());
}

std::optional<int> Partitions::find(std::string_view label) const {
  if (label == default_value_) return default_partition;
  const auto found = std::lower_bound(labels_.begin(), labels_.end(), label);
  if (found == labels_.end() || *found != label) return std::nullopt;
  return static_cast<int>(found - labels_.begin());
}

std::string Partitions::describe(int partition) const {
  return partition == default_partition ? "the default partition" : "partition " + labels_[partition];
}

}  // namespace stowage
