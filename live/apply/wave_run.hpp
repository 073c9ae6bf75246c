#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "live/apply/itinerary.hpp"

namespace stowage {

/// One wave: evicts its pods together, then steers each replacement when its turn has come, until all are
/// Ready and the old pods have gone.
class WaveRun {
 public:
  struct Context {
    const PatientApi& api;
    PodMirror& pods;
    Itinerary& itinerary;
    const ApplyOptions& options;
    bool steered;
    std::set<std::string> sticky_nodes;  ///< Those whose old pods are not expected to go.

    /// Called between steps, with whether a node still expects an arrival in this wave. May throw.
    std::function<void(const std::function<bool(const std::string&)>&)> between_steps;
    std::function<void()> on_stranded;  ///< A replacement has no node that would take it.
  };

  /// `legs` are in the wave's order. The snapshot must outlive the run.
  WaveRun(Context context, const Snapshot& snapshot, const std::vector<Leg*>& legs);

  /// Throws Halt when a move fails, but only once the others that have begun are through.
  void run();

  /// After a halt: sends each waiting replacement on its way, in whatever order.
  void hurry(const PatientApi& api);

 private:
  struct Errand {
    Leg* leg = nullptr;
    const Pod* spec = nullptr;  ///< The old pod, or one like it.
    int group = 0;
    std::string old_uid;
    bool has_real_name = false;  ///< Its replacement has the name that the plan gives.
    bool sticks = false;
    bool must_be_ready = false;
    bool steered = false;
    bool bound = false;
    bool announced = false;
    Moment since;  ///< It began, or its replacement was steered.
    Moment old_seen;
    std::optional<Moment> refused_since;    ///< By its budget.
    std::optional<Moment> unmatched_since;  ///< An ungated candidate has been there for it.
    Moment last_try;
  };

  /// The errands of one workload.
  struct Group {
    std::vector<std::size_t> errands;
    std::vector<int> ordered_with;
    std::vector<int> blocked_by;
  };

  const Pod* spec_for(const Leg& leg) const;
  void relate_groups();
  void note_known_pods();
  const PodView* old_pod(const Errand& errand) const { return context_.pods.find(errand.old_uid); }

  void begin(Errand& errand);
  void match(Errand& errand);
  bool is_stalled(const Errand& errand) const;
  bool has_its_turn(std::size_t index) const;
  void steer(const PatientApi& api, Errand& errand, const PodView& pod);
  void follow(std::size_t index);
  void watch_the_clock(Errand& errand, const PodView* pod);
  void fail(Errand& errand, const PodView* pod, std::string reason);
  void release_strangers();
  bool is_over() const;

  Context context_;
  const Snapshot& snapshot_;
  std::vector<Errand> errands_;
  std::vector<Group> groups_;
  std::set<std::string> taken_;  ///< UIDs that are no replacement, or are one already.
  std::set<const Creation*> created_;
  Moment start_ = now();
  Moment room_freed_ = now();  ///< When an old pod that is expected to go was last seen.
  std::optional<std::string> failure_;
};

}  // namespace stowage
