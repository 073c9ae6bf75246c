#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/settings.hpp"
#include "models/pod_class.hpp"

namespace stowage {

struct Workload {
  int running = 0;  ///< On a node and not Terminating, in the snapshot.
  int ready = 0;

  /// The most pods of it that one wave may evict.
  int per_wave() const { return running < 8 ? 1 : running / 4; }
};

/// Says why pods must stay where they are.
class Holds {
 public:
  /// The classes must have their budgets.
  Holds(const Snapshot& snapshot, const Settings& settings, std::span<const Workload> workloads);

  /// The holds on a pod that the settings do not lift. A Pending pod can only be `unsupported`.
  std::vector<Hold> on(const Pod& pod, const PodClass& kind) const;

  /// What lies behind a hold, such as the budgets' names. May be empty.
  std::string detail(Hold hold, const Pod& pod, const PodClass& kind) const;

  /// All its holds, each with its detail, for people.
  std::string describe(const Pod& pod, const PodClass& kind) const;

  /// The features that the pod uses and Stowage does not model.
  std::vector<std::string> unsupported(const Pod& pod) const;

 private:
  bool applies(Hold hold, const Pod& pod, const PodClass& kind, const Node& node) const;

  const Snapshot& snapshot_;
  const Settings& settings_;
  std::span<const Workload> workloads_;
  std::map<std::string_view, int> users_of_claim_;
};

}  // namespace stowage
