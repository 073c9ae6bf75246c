#pragma once

#include "optimizer/optimize.hpp"
#include "service/loop/consolidator.hpp"
#include "service/loop/neighbours.hpp"

namespace stowage::service {

/// One decision. A step that returns a bool says whether it has settled the round.
class Consolidator::Round {
 public:
  Round(Consolidator& loop, Snapshot snapshot, const Settings& settings, const Situation& situation);

  RoundDecision decide() &&;

 private:
  void act_or_hold();
  bool waits_for_a_node();
  bool end_as(RoundState state, std::string reason);
  void take_stock();
  bool is_told_to_wait();
  std::string trouble_with_the_grade();
  void apply_cooldowns();
  int moves_left() const;
  bool must_wait();
  void propose(const char* kind, Plan plan, std::string reason);

  // In round_duties.cpp.
  bool reopens_nodes();
  std::string excess_of(const Plan& plan) const;
  bool does_duties();

  // In round_consolidation.cpp.
  Settings settings_with_room_for(const Peak& peak);
  std::string circumstances(const RunSummary& run, const Peak& peak) const;
  void warn_of_risks();
  void consolidate();
  void release_empty_nodes(const Settings& settings);
  void search(const Settings& settings, const Peak& peak, double min_saving);
  void propose_release(Plan plan, const std::string& remarks);

  Consolidator& loop_;
  const LoopPolicy& policy_;
  const Ledger& ledger_;
  const Situation& situation_;
  const Time now_;
  Snapshot snapshot_;
  const Settings& settings_;
  const Condition condition_;
  const Neighbours neighbours_;
  RunControl control_;
  RoundDecision result_;

  std::ptrdiff_t pods_ = 0;
  double size_ = 0;
  double open_price_ = 0;  ///< Of the nodes that are not on their way out.
  std::ptrdiff_t resting_nodes_ = 0;
  std::set<std::string> resting_workloads_;
  double held_price_ = 0;  ///< Of the nodes that those keep.
  std::set<std::string_view> used_nodes_;
  std::map<std::string, double> free_soon_;  ///< The prices of the empty nodes that only a cooldown keeps.
  std::vector<std::string> awaiting_room_;
  Windows::Opening opening_;
};

}  // namespace stowage::service
