#pragma once

#include <optional>
#include <string>
#include <vector>

#include "live/apply/halts.hpp"
#include "live/apply/plan_progress.hpp"
#include "live/lease.hpp"

namespace stowage {

/// Holds an apply to what was approved, when that is an outcome: the plan's nodes released, under its
/// settings, in at most so many moves and with no further outage. Pods leave only nodes that the plan takes
/// pods from or releases, and go only to nodes that it keeps.
class Repair {
 public:
  /// Why the plan has no such outcome. Empty when it has.
  static std::string obstacle(const Plan& plan);

  /// The options must outlive it.
  Repair(Plan approved, const ApplyOptions& options);

  const Plan& approved() const { return approved_; }
  const std::vector<std::string>& nodes() const { return approved_.release; }
  int most_moves() const { return most_moves_; }

  /// These new nodes have come.
  void name_nodes(const std::map<std::string, std::string>& real_names) {
    rename_nodes(approved_, real_names);
  }

  /// What a bookmark at this wave must hold for `resume`.
  std::string note(const PlanProgress& progress, int wave) const;

  /// Restores the count of moves, and the wave that was under way. Throws InputError for a damaged note.
  void resume(const Bookmark& bookmark, PlanProgress& progress);

  /// The pods of these families stay where they are from now on.
  void give_up_on(const Setback::Reasons& reasons);
  int setbacks() const { return static_cast<int>(given_up_.size()); }

  /// These nodes are no longer to be released.
  void give_up_on(const std::vector<Blocker>& nodes);

  /// Makes a fresh snapshot fit to plan and verify on. It takes our cordons off, as a node that cannot be
  /// emptied gets its cordon lifted, and as they would otherwise excuse pods from `Settings::survive`.
  void prepare(Snapshot& snapshot, const std::vector<std::string>& our_cordons);

  /// What the verifier cannot see of the rest of a plan.
  std::optional<std::string> fault_in(const Plan& rest, const PlanProgress& progress) const;

  /// Replaces all that is due with a new plan that begins at this wave, from 0, and returns that. It counts
  /// on the nodes that are yet to come, and forgoes those that it then has no use for.
  Plan plan_again(const Snapshot& snapshot, Settings settings, PlanProgress& progress, int wave);

  /// Why the latest plan leaves out some of the nodes.
  const std::vector<Blocker>& left() const { return left_; }

  /// Those of them that are worth waiting for.
  const std::set<std::string>& awaited() const { return awaited_; }

 private:
  int moves_made(const PlanProgress& progress, int before_wave) const;

  Plan approved_;
  const ApplyOptions& options_;
  int most_moves_;
  int resumed_wave_ = 0;
  int moves_before_resuming_ = 0;
  Setback::Reasons given_up_;
  std::vector<Blocker> nodes_given_up_;
  std::vector<std::string> cordoned_;
  std::vector<Blocker> left_;
  std::set<std::string> awaited_;
};

}  // namespace stowage
