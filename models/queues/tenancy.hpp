#pragma once

#include <string_view>
#include <tuple>

#include "cluster/settings.hpp"
#include "models/queues/partitions.hpp"
#include "models/queues/queue_tree.hpp"
#include "models/queues/tenant.hpp"

namespace stowage {

/// A cluster's partitions and queues, and where they let a pod be.
class Tenancy {
 public:
  /// Both must outlive it.
  Tenancy(const Snapshot& snapshot, const Settings& settings);

  /// With neither partitions nor queues, pods' labels for them mean nothing.
  bool in_force() const { return !settings_.partitions.node_label.empty() || !queues_.empty(); }

  const Partitions& partitions() const { return partitions_; }
  const QueueTree& queues() const { return queues_; }

  /// All that `tenant_of` reads of a pod besides its constraints: its queue, its label and its partition.
  using Key = std::tuple<std::string_view, std::string_view, int>;
  Key key_of(const Pod& pod) const;

  Tenant tenant_of(const Pod& pod) const;

 private:
  std::vector<std::string> labels_selected_by(const Constraints& constraints) const;
  void permit(Tenant& tenant, const std::vector<std::string>& labels) const;

  const Snapshot& snapshot_;
  const Settings& settings_;
  Partitions partitions_;
  QueueTree queues_;
};

}  // namespace stowage
