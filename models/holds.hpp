#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/settings.hpp"
#include "models/pod_class.hpp"

namespace stowage {

struct Workload {
  int running = 0;                ///< On a node and not Terminating, in the snapshot.
  int ready = 0;                  ///< Of those, the ones that are serving.
  int unready = 0;                ///< Those that are not, and the Pending ones.
  bool short_of_members = false;  ///< If it is a StatefulSet: one of its pods is Terminating or absent.

  // Over all the ReplicaSets of its Deployment or Rollout. The first of those gives the family its number.
  int family = 0;
  int family_ready = 0;
  int family_unready = 0;

  /// The most pods of it, and of its family, that one wave may evict.
  int per_wave() const { return std::max(ready / 4, 1); }
  int family_per_wave() const { return std::max(family_ready / 4, 1); }
};

/// Whether the pod is Ready, on a node that is Ready too. A dead node's pods keep their last status for a
/// while.
bool is_serving(const Snapshot& snapshot, const Pod& pod);

/// Whether the pod's own marks forbid disrupting it at that time.
bool is_opted_out(const Pod& pod, Timestamp time);

/// The pod's `unsupported` features, less a scheduler that the settings name.
std::vector<std::string> unmodelled_features(const Pod& pod, const Settings& settings);

/// The ways in which a running pod may be moved.
struct Ways {
  bool by_eviction = false;
  bool by_starting_first = false;

  /// Our own plans may evict it where it cannot start first. They do not take a workload down on the strength
  /// of a mark alone when there is a way that does not.
  bool falls_back = false;
};

/// Says why pods must stay where they are.
class Holds {
 public:
  /// The classes must have their budgets.
  Holds(const Snapshot& snapshot, const Settings& settings, std::span<const Workload> workloads);

  /// The holds on a pod that neither the settings nor starting it first lift. A Pending pod can only be
  /// `unsupported`.
  std::vector<Hold> on(const Pod& pod, const PodClass& kind) const;

  /// The holds that forbid evicting it.
  std::vector<Hold> on_eviction(const Pod& pod, const PodClass& kind) const;

  Ways ways_for(const Pod& pod, const PodClass& kind) const;

  /// Why its replacement could not start beside it, were that allowed. Empty when it could.
  std::string obstacle_to_starting_first(const Pod& pod) const;

  /// Whether starting a pod first does away with this hold on it.
  bool yields_to_starting_first(Hold hold, const PodClass& kind) const;

  /// What lies behind a hold, such as the budgets' names. May be empty.
  std::string detail(Hold hold, const Pod& pod, const PodClass& kind) const;

  /// All its holds, each with its detail, for people.
  std::string describe(const Pod& pod, const PodClass& kind) const {
    return describe(on(pod, kind), pod, kind);
  }
  std::string describe(const std::vector<Hold>& holds, const Pod& pod, const PodClass& kind) const;

  /// The features that the pod uses and Stowage does not model.
  std::vector<std::string> unsupported(const Pod& pod) const;

 private:
  bool applies(Hold hold, const Pod& pod, const PodClass& kind, const Node& node) const;
  bool is_lifted(Hold hold, const Pod& pod) const;
  bool starts_first(const Pod& pod) const;
  std::string cause_of(Hold hold, const Pod& pod, const PodClass& kind) const;

  /// The volumes behind a hold on data that is not lifted for them. One of no name where the input has none.
  std::vector<std::string_view> held_volumes(Hold hold, const Pod& pod) const;

  /// How its workload would suffer from losing it now. Empty when it would not.
  std::string_view degradation(const Pod& pod, const PodClass& kind) const;

  const Snapshot& snapshot_;
  const Settings& settings_;
  std::span<const Workload> workloads_;
  std::map<std::string_view, int> users_of_claim_;
};

}  // namespace stowage
