#pragma once

#include <atomic>
#include <optional>

#include "cluster/run.hpp"
#include "service/loop/ledger.hpp"
#include "service/loop/lull.hpp"
#include "service/loop/sightings.hpp"

namespace stowage::service {

/// What a round needs beside a snapshot and the settings.
struct Situation {
  Ledger ledger;
  Time now{};
  bool has_provider = false;
  bool can_reopen = false;   ///< Someone will lift the cordons that a round asks for.
  bool only_duties = false;  ///< For a look between two rounds, or while a plan waits for approval.
  bool looks_again = true;   ///< Soon, so that it can wait and see whether a node recovers.
  std::string doubt;         ///< What is unknown that a consolidation would need. Usually empty.
  const std::atomic<bool>* stop = nullptr;
};

struct RoundDecision {
  RoundRecord round;  ///< With a plan, its state is `advised`.
  std::optional<Plan> plan;
  std::string stop;  ///< Why it is not to consolidate until it is resumed. Usually empty.
  Grade grade = Grade::healthy;

  std::set<std::string> released;   ///< Those of the ledger's that are still empty and cordoned.
  std::vector<std::string> reopen;  ///< Those of them that Pending pods need.
  std::vector<std::string> rivals;
  std::vector<std::string> warnings;
};

/// For an hour, cordoned ones included.
double price_of_nodes(const Snapshot& snapshot, const Settings& settings);

/// Decides each round of one cluster: whether to act, and by which plan. It reads no clock and touches no
/// cluster. It keeps what it has seen, and the front of its last whole search to start the next from.
class Consolidator {
 public:
  /// The policy must outlive it.
  Consolidator(const LoopPolicy& policy, Sightings sightings)
      : policy_(policy), sightings_(std::move(sightings)) {}

  /// Throws InputError when the snapshot and the settings do not go together.
  RoundDecision decide(Snapshot snapshot, const Settings& settings, const Situation& situation);

  Sightings& sightings() { return sightings_; }
  int searches() const { return searches_; }

 private:
  class Round;

  const LoopPolicy& policy_;
  Sightings sightings_;
  std::optional<Run> whole_run_;
  std::optional<Lull> lull_;
  Time last_look_{};
  int searches_ = 0;
};

}  // namespace stowage::service
