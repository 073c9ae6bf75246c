#pragma once

#include <set>
#include <thread>

#include "service/service.hpp"

namespace stowage::service {

/// The rounds of one cluster: it asks the engine how things stand, decides on the caller's thread, and gives
/// the engine the result.
class ClusterRounds {
 public:
  /// The service must outlive it, and have a `loop` in its policy. `warn` is told each thing once.
  ClusterRounds(Service& service, std::string cluster, Service::Log warn);

  struct Result {
    RoundRecord round;  ///< It has no reason when it was only a look for duties, and there were none.
    std::vector<std::string> reopen;
  };

  /// The ledger and the time of `situation` are filled in here. `begun` is when the caller began to get the
  /// snapshot. None while a plan is being applied.
  std::optional<Result> run(Snapshot snapshot, const Settings& settings, Situation situation, Time begun);

  Sightings& sightings() { return consolidator_.sightings(); }

  /// Says nothing if it has said this before.
  void warn_once(const std::string& warning);

 private:
  Service& service_;
  std::string cluster_;
  Service::Log warn_;
  Consolidator consolidator_;
  std::set<std::string> warned_;
};

/// Runs a round for each cluster of a fleet at each interval, on a thread of its own, so that a long search
/// holds up no recovery.
class FleetRounds {
 public:
  /// The service must outlive it, and is woken when it ends.
  FleetRounds(Service& service, Service::Log log);
  ~FleetRounds();

 private:
  void run_round(const ClusterInput& input, bool has_provider);
  void run();

  Service& service_;
  Service::Log log_;
  std::map<std::string, ClusterRounds> clusters_;
  std::thread thread_;
};

}  // namespace stowage::service
