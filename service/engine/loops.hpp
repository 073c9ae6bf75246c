#pragma once

#include "service/engine/accounts.hpp"
#include "service/engine/jobs.hpp"
#include "service/engine/proposals.hpp"
#include "service/loop/consolidator.hpp"

namespace stowage::service {

struct LoopView {
  std::string cluster;
  Ledger ledger;
  std::optional<RoundRecord> latest;
  std::optional<RoundRecord> last_applied;

  /// Until it is resumed, or until the cluster's grade is back. Empty when it has not stopped.
  std::string why_stopped() const {
    const bool waits = latest && latest->state == RoundState::stopped && latest->until > ledger.resumed_at;
    return ledger.stopped.empty() && waits ? latest->reason : ledger.stopped;
  }
};

/// A round's decision, as the engine takes it. Writing a large plan is slow, so that is done beforehand.
struct RoundReport {
  RoundReport(std::string cluster, RoundDecision decided, const Sightings& seen,
              PodsOnFatalNodes stricken = {});

  RoundDecision decision;  ///< Without its plan.
  std::optional<PlanRecord> plan;
  std::string sightings;
};

/// Each cluster's loop: its ledger, its rounds, and the way of a round's plan to its agent and back.
class Loops {
 public:
  Loops(Store& store, Proposals& proposals, const ServicePolicy& policy);

  /// Reads the store again, after it has rolled back.
  void reload();

  Ledger ledger_of(const std::string& cluster) const;
  bool is_paused(const std::string& cluster) const {
    return known_.contains(cluster) && known_.at(cluster).ledger.is_paused();
  }
  std::string sightings_of(const std::string& cluster) const;

  /// Its round whose plan waits for approval or is being applied, if any.
  std::optional<RoundRecord> open_round(const std::string& cluster);

  /// Proposes its plan, unless the loop has been paused meanwhile. A round with no reason is only a look at
  /// the price. Returns the round as it is recorded.
  RoundRecord record(RoundReport report, Time now);

  /// Until an hour after an apply, or the next one, the fall in price counts as the saving that was seen.
  void see_price(const std::string& cluster, double price, Time now);

  void follow(const PlanRecord& plan, Time now);
  void settle(const WorkRecord& work, const Outcome& outcome, Time now);

  /// Either may be repeated. `resume` also ends a stop, and throws Refusal while an annotation pauses the
  /// loop.
  void pause(const std::string& cluster, Time now);
  void resume(const std::string& cluster, Time now);

  /// The texts of the annotations that pause and resume it. The second takes effect when it changes.
  void annotate(const std::string& cluster, const std::string& paused, const std::string& resumed, Time now);

  /// Takes over from another process, whose records are the later ones. Rounds come with the earliest first.
  void restore(const LoopRecord& loop, const std::vector<RoundRecord>& rounds, Time now);

  /// Ends the open round, whose apply nobody will carry on.
  void abandon(const std::string& cluster, Time now);

  /// Throws Refusal for a cluster that has no loop.
  LoopView view(const std::string& cluster);
  std::vector<LoopView> views();

  /// It grows whenever something changes that a successor should know.
  std::int64_t revision() const { return revision_; }

 private:
  struct Known {
    Ledger ledger;
    std::string sightings;
  };

  void change(const std::string& cluster, const std::function<void(Ledger&)>& edit);
  void save(RoundRecord& round);
  void add(RoundRecord& round);
  void propose(RoundRecord& round, PlanRecord plan, Time now);
  void call_off(const std::string& cluster, Time now);
  std::optional<RoundRecord> last_applied(const std::string& cluster);

  Store& store_;
  Proposals& proposals_;
  const ServicePolicy& policy_;
  const LoopPolicy loop_policy_;
  std::map<std::string, Known> known_;
  std::int64_t revision_ = 0;
};

}  // namespace stowage::service
