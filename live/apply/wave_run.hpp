#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "live/apply/availability.hpp"
#include "live/apply/halts.hpp"
#include "live/apply/plan_progress.hpp"

namespace stowage {

/// One wave: evicts its pods one after another, and meanwhile steers each replacement when its turn has come,
/// until all are Ready and the old pods have gone. The pod of a move that starts first is detached instead,
/// and evicted when its replacement serves.
///
/// The watch only makes it prompt. A pod is evicted, waited for no longer, or given up on the strength of a
/// direct reading of its workload, and every time limit is measured up to the last such reading.
class WaveRun {
 public:
  struct Context {
    const PatientApi& api;
    PodMirror& pods;
    PlanProgress& progress;
    Availability& availability;
    const ApplyOptions& options;
    bool steered;
    std::set<std::string> sticky_nodes;  ///< Those whose old pods are not expected to go.
    std::string newest_pod;              ///< When the newest pod was created, as the wave first began.

    /// Called between steps, with whether a node still expects an arrival in this wave. May throw.
    std::function<void(const std::function<bool(const std::string&)>&)> between_steps;
    std::function<bool()> holds_lease;
    std::function<void()> on_stranded;  ///< A replacement has no node that would take it.
  };

  /// `moves` are in the wave's order. The snapshot must outlive the run.
  WaveRun(Context context, const Snapshot& snapshot, const std::vector<MoveState*>& moves);

  /// Throws Halt when a move fails, but only once the others that have begun are through. That is a
  /// Setback if every failure left its workload as it was. Throws DeadlineReached if that cut a move off.
  void run();

  /// After a halt: looks once more, and sends each waiting replacement on its way, in whatever order.
  void hurry(const PatientApi& api);

 private:
  static constexpr Seconds between_evictions_of_a_pod{1};

  struct ActiveMove {
    MoveState* move = nullptr;
    const Pod* spec = nullptr;  ///< The old pod, or one like it.
    int group = 0;
    std::string old_uid;
    std::set<std::string>
        earlier;                 ///< Pods that the snapshot lacks, but that were there before the old left.
    bool resumed = false;        ///< An earlier process began it.
    bool has_real_name = false;  ///< Its replacement has the name that the plan gives.
    bool sticks = false;
    bool must_be_ready = false;
    bool in_doubt = false;   ///< An eviction of it got no answer.
    bool detached = false;   ///< Its old pod is, and has been neither evicted nor handed back.
    bool abandoned = false;  ///< It is due, and this run will not make it.
    bool steered = false;
    bool bound = false;
    bool announced = false;
    int replacements_lost = 0;
    Moment since;  ///< It began, or its replacement was steered.
    Moment old_seen;
    std::optional<Moment> ready_since;  ///< Its replacement has been seen Ready ever since.
    std::optional<Moment> refused_since;
    std::optional<Moment> unanswered_since;
    std::optional<Moment> unmatched_since;  ///< An ungated candidate has been there for it.
    Moment last_try;
    Moment last_retirement;  ///< The last try to evict its detached pod.
  };

  /// The moves of one workload.
  struct Group {
    PodView example;  ///< Enough of a pod to find its controller and its family.
    std::vector<std::size_t> moves;
    std::vector<int> ordered_with;
    std::vector<int> blocked_by;
    ControllerSpec controller;
    Moment read_at;  ///< The mirror and `controller` hold all that had happened to it by then.
    Moment next_read;
  };

  const Pod* spec_for(const MoveState& move) const;
  PodView example_for(const MoveState& move) const;
  void relate_groups();
  const PodView* old_pod(const ActiveMove& active) const;
  void say(const std::string& line) const;

  void read(const PatientApi& api, Group& group);
  void read_one_that_is_due();
  Seconds known_since(const ActiveMove& active, Moment moment) const {
    return groups_[active.group].read_at - moment;
  }
  bool is_over() const;

  // In wave_departures.cpp.
  void create_all();
  bool evict_one();
  void try_to_evict(ActiveMove& active);
  bool request_eviction(ActiveMove& active, const PodView& old);
  void give_up(ActiveMove& active, const std::string& reason);
  void cut_off_at_deadline();
  void put_off(ActiveMove& active, const std::string& reason, bool answered);
  void note_departure(ActiveMove& active);
  void begin(ActiveMove& active, bool evicted);

  // In wave_start_first.cpp.
  bool is_overlapping(const ActiveMove& active) const;
  void try_to_detach(ActiveMove& active, const PodView& old);
  bool is_counted_on(const ActiveMove& active) const;
  void retire_old_pod(ActiveMove& active);
  void note_retirement(ActiveMove& active, bool evicted);

  /// False when the old pod could be spared after all, so that the move goes on.
  bool undo(ActiveMove& active, const std::string& reason);

  // In wave_arrivals.cpp.
  bool could_replace(const PodView* pod, const ActiveMove& active) const;
  const PodView* replacement_for(ActiveMove& active);
  bool is_stalled(const ActiveMove& active) const;
  bool has_its_turn(std::size_t index) const;
  void steer(const PatientApi& api, ActiveMove& active, const PodView& pod);
  bool has_settled(ActiveMove& active, const PodView& pod);
  void follow(std::size_t index);
  void await_replacement(ActiveMove& active);
  void await_landing(ActiveMove& active, const PodView& pod);
  void fail(ActiveMove& active, const PodView* pod, std::string reason);
  void release_strangers();

  Context context_;
  const Snapshot& snapshot_;
  std::vector<ActiveMove> active_;
  std::vector<Group> groups_;
  std::map<std::string, int> shares_;  ///< How many Ready pods the wave stops first, by family.
  std::set<std::string> taken_;        ///< UIDs of the plan's pods and their replacements.
  std::set<std::string> released_;     ///< UIDs of the gated pods that belonged to no move.
  std::set<const Creation*> created_;
  Moment next_read_;
  Moment room_freed_ = now();  ///< When an old pod that is expected to go was last seen.
  std::optional<std::string> failure_;
  Setback::Reasons setbacks_;
  bool harm_done_ = false;
};

}  // namespace stowage
