#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cluster/steps.hpp"
#include "live/apply.hpp"
#include "live/apply/pod_mirror.hpp"

namespace stowage {

/// One move of the plan.
struct MoveState {
  enum class Kind { eviction, pending, creation };
  enum class Stage { due, begun, ended };  ///< Begun once its pod departs or its object is created.

  MoveReport report;
  Kind kind = Kind::eviction;
  Stage stage = Stage::due;
  std::string mark;                    ///< For its replacement.
  const Creation* creation = nullptr;  ///< For `Kind::creation`.
  std::string replacement_uid;
  std::optional<PodView> serving;  ///< The replacement, if the move ended on its being Ready.
  std::string remark;              ///< For the report: why it has no replacement, or was not made.

  const Move& planned() const { return report.planned; }

  /// Its old pod has been handed back, so it is due again.
  void undo(const std::string& reason);
};

/// Gives new nodes their real names, and takes them out of the plan's `provision`.
void rename_nodes(Plan& plan, const std::map<std::string, std::string>& real_names);

/// How far each move of a plan has come, and which live pod each of its names now stands for.
class PlanProgress {
 public:
  using Steps = std::vector<std::vector<NamedStep>>;

  explicit PlanProgress(Plan plan);
  PlanProgress(const PlanProgress&) = delete;
  PlanProgress& operator=(const PlanProgress&) = delete;

  /// Drops all that is due, and goes on with the waves and the release of `rest` from this wave, counted from
  /// 0. `round` makes the marks of its moves differ from all others. The id stays, and pointers to moves do
  /// not.
  void replace_rest(int wave, const Plan& rest, const std::string& round);

  /// Empty while it follows the plan that it was made with.
  const std::string& round() const { return round_; }

  /// These new nodes have come, and go by their real names from now on. `plan().provision` has the others.
  void name_nodes(const std::map<std::string, std::string>& real_names);

  /// This new node will not come.
  void forgo_node(const std::string& planned);

  /// Makes every new node due in the first wave, as a repair plans only on nodes that exist.
  void add_nodes_first();

  bool is_yet_to_come(const std::string& node) const;

  /// Whether the plan adds a node of this name, and sends no pod there.
  bool is_spare(const std::string& planned) const { return spares_.contains(planned); }

  /// Leaves out the steps that clear stuck pods. The id stays as it is.
  void skip_clean_up();

  /// Stands for the plan's moves, new nodes and releases.
  const std::string& id() const { return id_; }
  const Plan& plan() const { return plan_; }
  const Steps& steps() const { return steps_; }  ///< As `steps_of` gives them.
  const std::vector<std::string>& pods_to_clear() const { return pods_to_clear_; }
  const std::vector<std::string>& nodes_to_release() const { return nodes_to_release_; }
  std::vector<MoveState>& moves() { return moves_; }
  const std::vector<MoveState>& moves() const { return moves_; }

  /// The UID of the pod that has taken the place of the plan's pod, or is that pod. Empty when unknown.
  const std::string& uid_of(const MoveState& move) const { return uids_.at(move.planned().pod); }

  void end(MoveState& move, const PodView* replacement);

  /// Before a fresh start: how the cluster differs from what the plan takes for granted. Learns the UIDs that
  /// the plan leaves out.
  std::vector<std::string> compare_with(const Snapshot& snapshot);

  /// After an earlier process came as far as this wave, from 0: reads its marks.
  void pick_up(const PodMirror& pods, int wave);

  /// What is still due, in the snapshot's names, with each wave at its own position. Ends the moves that need
  /// no move any more: their pod has gone, or is where it should be.
  Plan remainder(const Snapshot& snapshot);

  /// The nodes on which moves have yet to end.
  std::set<std::string_view> open_targets() const;

  /// The nodes that the plan moves pods from or to, but for those to release whose moves have all ended,
  /// and those that a node which is yet to come is to be like.
  std::set<std::string> needed_nodes() const;

 private:
  void list_steps();
  void add_move(const Move& planned, int wave, bool evicts, const Creation* creation);
  void pick_up(MoveState& move, const PodView* old, const PodView* replacement, bool wave_is_over);
  void compare_pod(MoveState& move, const Snapshot& snapshot, std::vector<std::string>& differences);

  Plan plan_;
  Steps steps_;
  std::string id_;
  std::string round_;
  std::vector<std::string> pods_to_clear_;
  std::vector<std::string> nodes_to_release_;
  std::set<std::string> spares_;
  std::vector<MoveState> moves_;  ///< In the plan's order.
  std::map<std::string, std::string> uids_;
};

}  // namespace stowage
