#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "live/apply/itinerary.hpp"
#include "live/apply/live_check.hpp"
#include "live/apply/wave_run.hpp"
#include "live/lease.hpp"
#include "live/steering/steering.hpp"

namespace stowage {

/// Takes an approved plan through its clean-up and its waves, verifying what remains before each.
class Executor {
 public:
  /// All must outlive it. `steering` is null for an apply without.
  Executor(const PatientApi& api, const ApplyOptions& options, Itinerary& itinerary, PodMirror& pods,
           Lease& lease, Steering* steering, ApplyReport& report);

  /// From this wave on, counted from 0. Throws Halt and ApiError.
  void run(int first_wave);

  /// Removes all that would hinder a pod, however `run` ended. `api` must not heed a stop. Throws ApiError.
  void wind_down(const PatientApi& api);

 private:
  void say(const std::string& line) const;
  void look();
  void keep_lease();
  void clear_stuck_pods();
  void pass_over_what_needs_steering();
  void cordon_finished_nodes();
  Wave verify_rest(int wave);
  Wave await_budgets(int wave);
  std::vector<Leg*> legs_of(int wave, Leg::Stage stage);
  std::vector<Leg*> legs_under_way(int wave);
  void nominate_ahead(int wave, const std::function<bool(const std::string&)>& expects_arrival);
  void run_wave(int wave, const std::vector<Leg*>& legs);
  void conclude();
  void see_replacements_land(const PatientApi& api);
  void lift_cordons(const PatientApi& api) const;

  const PatientApi& api_;
  const ApplyOptions& options_;
  Itinerary& itinerary_;
  PodMirror& pods_;
  Lease& lease_;
  Steering* steering_;
  ApplyReport& report_;

  LiveState state_;
  Settings settings_;
  std::set<std::string> fatal_nodes_;
  std::set<std::string> cordoned_;
  std::vector<std::string> uncleared_;
  std::vector<std::pair<const Leg*, int>>
      nominees_;                             ///< Pending pods, each with the wave that frees its room.
  std::map<std::string, Moment> nominated_;  ///< By UID.
  std::optional<WaveRun> wave_;
};

}  // namespace stowage
