#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "cluster/family.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "live/apply/controllers.hpp"

namespace stowage {

/// Says whether a workload can spare a pod. A workload's *usual* number of Ready pods is the most that it had
/// before any wave, or what its controller now wants if that is less. A wave that evicts `share` of its Ready
/// pods must leave usual - share, and must leave one unless the plan lifts the hold that protects the last.
class Availability {
 public:
  /// Before each wave. The mirror tells which family a detached pod serves.
  void note(const Snapshot& snapshot, const Settings& settings, const PodMirror& pods);

  /// Whether the last snapshot had fewer Ready pods of the family than an earlier one.
  bool has_shrunk(const std::string& family) const;

  /// The eviction of this pod got no answer and may yet take effect, so no other pod relies on it.
  void doubt(const std::string& uid) { in_doubt_.insert(uid); }

  // For these, `spec` and the family's pods in the mirror must come from `refresh_family`, just before.

  /// How many Ready pods the family is short of the usual.
  int missing(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec) const;

  /// Why the pod must not be evicted now. Empty when it may be.
  std::string objection(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec,
                        int share) const;

  /// The same for a detached pod, whose going must leave the family as the wave's other evictions may.
  std::string objection_to_retiring(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec,
                                    int share) const;

 private:
  struct Counts {
    int ready = 0;
    int most_ready = 0;
    int pods = 0;
    bool runs_once = false;  ///< Its pods end by themselves, and serve nobody meanwhile.
  };

  /// The holds that protect a workload's last Ready pod.
  struct Lifted {
    bool sole_replica = false;
    bool degraded = false;
  };

  Counts counts_of(const std::string& family) const;
  int usual(const PodView& pod, const ControllerSpec& spec) const;
  std::string shortfall(const PodMirror& pods, const PodView& pod, int least) const;
  int ready(const PodMirror& pods, const PodView& pod) const;

  std::unordered_map<std::string, Counts> families_;
  std::unordered_map<std::string, Lifted> lifted_;  ///< By UID. A pod that has none is left out.
  std::set<std::string> in_doubt_;
};

}  // namespace stowage
