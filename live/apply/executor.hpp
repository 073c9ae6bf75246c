#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "live/apply/live_check.hpp"
#include "live/apply/node_supply.hpp"
#include "live/apply/plan_progress.hpp"
#include "live/apply/repair.hpp"
#include "live/apply/wave_run.hpp"
#include "live/lease.hpp"
#include "live/steering/steering.hpp"

namespace stowage {

/// Takes an approved plan through its clean-up and its waves, verifying what remains before each.
class Executor {
 public:
  /// All must outlive it. `steering`, `repair` and `supply` are null for an apply without.
  Executor(const PatientApi& api, const ApplyOptions& options, PlanProgress& progress, ClusterCache& cache,
           PodMirror& pods, Lease& lease, Steering* steering, Repair* repair, NodeSupply* supply,
           ApplyReport& report);

  /// From the start, or from where an earlier process stopped. Throws Halt and ApiError.
  void run(const std::optional<Bookmark>& resumed);

  /// Removes all that would hinder a pod, however `run` ended. `api` must not heed a stop. Throws ApiError.
  void wind_down(const PatientApi& api);

 private:
  void say(const std::string& line) const;
  void keep_lease();
  void clear_stuck_pod(const std::string& name);
  void pass_over_what_needs_steering();
  void cordon_once(const std::string& node);
  void reopen(const std::string& node);
  void reopen_unreleased();
  void cordon_finished_nodes();
  void record(int wave);
  void bookmark(int wave);
  void mark_needed_nodes();
  std::vector<MoveState*> moves_of(int wave, MoveState::Stage stage);
  std::vector<MoveState*> moves_under_way(int wave);
  void nominate_ahead(int wave, const std::function<bool(const std::string&)>& expects_arrival);
  void run_wave(int wave, const std::vector<MoveState*>& moves);
  bool take_steps(const std::vector<NamedStep>& steps);
  void take_wave(int wave);
  void carry_out(int first_wave);
  void prepare_cluster(int first_wave);

  // In executor_checks.cpp.
  void look();
  std::optional<std::string> fault_in_rest(int wave, Plan& rest);
  void pause(Seconds time);
  std::string shortage(const std::vector<Wave>& waves, bool only_if_blocking);
  std::string undone_replacement() const;
  void await_budgets(const std::map<std::string, int>& needs, const Wave& wave, Moment start);
  void wait_for(const std::string& what, Moment start);
  void wait_for_recovery(const std::string& what, Moment start);
  void await_ready_pods(const std::string& family, const std::vector<Wave>& waves,
                        const std::optional<std::string>& fault, Moment start);
  Plan await_clearance(int wave);
  std::string failed_replacement();
  void note_released(const std::vector<std::string>& nodes);
  void heed_pending_pods(const Plan& rest);
  void conclude();

  // In executor_nodes.cpp.
  bool await_nodes();
  bool add_nodes(int wave);
  void stop_gating();
  void remove(const std::vector<std::string>& nodes);
  void remove_finished_nodes();
  std::string claim_on(const NodeOrder& order) const;
  void finish_nodes(bool is_complete);
  void give_back_nodes(const PatientApi& api);

  // In executor_pacing.cpp.
  void heed_deadline(Seconds ahead = Seconds(0)) const;
  std::size_t canary_count(const std::vector<MoveState*>& moves, const Plan& rest, int wave) const;
  std::string trouble_with_canary(const PodView& canary);
  void watch_canaries();
  void note_canaries(const std::vector<MoveState*>& moves);
  void rest_before_wave();
  void stop_at_deadline();

  // In executor_repair.cpp.
  bool keeps_a_pod_waiting() const;
  void adjust_cordons();
  void plan_again();
  bool await_blockers();
  void go_on_despite(const Setback& setback);
  void pursue_outcome();

  // In executor_wind_down.cpp.
  void settle_detached_pods(const PatientApi& api, const std::set<std::string>& spared);
  void see_replacements_land(const PatientApi& api);
  void lift_cordons(const PatientApi& api) const;

  const PatientApi& api_;
  const ApplyOptions& options_;
  PlanProgress& progress_;
  ClusterCache& cache_;
  PodMirror& pods_;
  Lease& lease_;
  Steering* steering_;
  Repair* repair_;
  NodeSupply* supply_;
  ApplyReport& report_;

  LiveState state_;
  Settings settings_;
  std::set<std::string> fatal_nodes_;
  Availability availability_;
  std::string newest_pod_;  ///< As in the bookmark.
  std::string machines_;    ///< So is this.
  bool is_gating_ = false;
  bool has_settled_nodes_ = false;
  bool may_mark_ = false;
  std::set<std::string> marked_;
  std::set<std::string> cordoned_;
  std::vector<std::string> uncleared_;
  std::vector<std::pair<const MoveState*, int>>
      nominees_;                             ///< Pending pods, each with the wave that frees its room.
  std::map<std::string, Moment> nominated_;  ///< By UID.
  std::optional<WaveRun> wave_;
  int next_wave_ = 0;  ///< From 0: the first after all in which anything has happened.
  bool may_have_detached_ = false;
  std::string awaited_;  ///< What it last said that it waits for.

  int canaries_due_;
  std::vector<PodView> canaries_;  ///< Until they have been watched.
  bool has_earned_rest_ = false;

  std::set<std::string> pending_at_first_;  ///< UIDs.
  std::set<std::string> turned_away_;       ///< By UID: those Pending since, that a wait has looked at.
  std::set<std::string> announced_nodes_;
  Seconds waited_{0};  ///< By a repair, without making a move.
};

}  // namespace stowage
