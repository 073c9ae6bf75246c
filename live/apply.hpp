#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cluster/grown.hpp"
#include "cluster/plan.hpp"
#include "live/connection.hpp"
#include "live/steering_options.hpp"

// Carries a plan out on a live cluster. docs/apply.md describes each step.

namespace stowage {

/// What adds and removes nodes. docs/providers.md describes each kind.
struct ProviderOptions {
  enum class Kind { none, karpenter, cluster_api, command };

  Kind kind = Kind::none;  ///< With none, no node is added or removed, and a plan that adds any is refused.

  // Lines for /bin/sh, which get the node as JSON on standard input.
  std::string add_command;
  std::string remove_command;

  std::optional<Connection> management;  ///< Where Cluster API's Machines are, if in another cluster.
  std::chrono::duration<double> node_timeout{900};  ///< For a new node to be Ready, and for each command.
};

/// What an apply is about to do, for the operator to approve.
struct ApplyPreview {
  std::string cluster;   ///< The context and the server.
  std::string steering;  ///< How. Empty without steering.
  Plan plan;             ///< What remains of it, in the pods' present names. Its notes name the outages.
  bool resumes = false;  ///< Then it is verified only once the moves under way have ended.

  // With `ApplyOptions::repair`.
  std::optional<int> most_moves;         ///< In all.
  std::vector<std::string> differences;  ///< Why the plan was made again. Empty when it holds as it is.
  std::vector<Blocker> left;             ///< What keeps the nodes that cannot be released at present.

  // With a provider. `plan.provision` has the nodes that are yet to come.
  std::string provider;              ///< As `--provider` names it. Empty without one.
  std::vector<Blocker> not_removed;  ///< The nodes to release that it cannot remove.
};

/// How many moves a repair may make beyond the plan's own: the greater of the two.
struct RepairMargin {
  int moves = 5;
  double share = 0.25;  ///< Of the plan's moves, rounded up.
};

/// One move of the plan, and what came of it.
struct MoveReport {
  Move planned;
  int wave = 0;             ///< From 1.
  std::string landed;       ///< Empty when it was not made, or its pod has no node.
  std::string replacement;  ///< The new pod's name.
  bool evicted = false;
};

struct ApplyOptions {
  using Seconds = std::chrono::duration<double>;

  Connection connection;
  SteeringOptions steering;
  std::string space = "stowage";  ///< The namespace of the lease and the probes.

  bool dry_run = false;  ///< Verify and preview, and change nothing.
  bool resume = false;
  bool force_cleanup = false;  ///< Clear the stuck pods that the plan lists.

  Seconds budget_timeout{600};  ///< For a budget, a webhook or a workload to allow an eviction.
  Seconds pod_timeout{600};     ///< For a replacement to be Ready, beyond the old pod's grace period.
  Seconds api_timeout{300};     ///< For a lost connection to come back.

  const std::atomic<bool>* stop = nullptr;  ///< When it turns true, the apply winds down.

  // Any of these may be empty.

  /// Adds what the API lacks to each fresh snapshot: forecasts, signals.
  std::function<void(Snapshot&)> enrich;

  std::function<bool(const ApplyPreview&)> approve;  ///< Called before anything is changed, and in a dry run.
  std::function<void(const std::string&)> report_progress;
  std::function<void(const std::string&)> warn;

  int canary = 0;  ///< So many moves are made alone, and watched for `pause` or else 10 s, before any other.
  Seconds pause{0};                                               ///< Between waves.
  std::optional<std::chrono::system_clock::time_point> deadline;  ///< No wave begins after it.

  /// What is approved is the release of the plan's nodes, and the moves are planned again as need be. A
  /// resumed apply repairs if it did before.
  bool repair = false;
  std::optional<RepairMargin>
      repair_margin;         ///< Without one, that of the apply that is resumed, or the usual.
  Seconds repair_wait{600};  ///< In all, for what blocks a node to pass.

  ProviderOptions provider;

  std::function<void(const MoveReport&)> report_move;  ///< Called after a wave, for each pod that has landed.
};

/// A node that was asked for, by this apply or by an earlier one that did not settle it.
struct AddedNode {
  enum class State {
    kept,
    given_back,   ///< It came, and was not needed or not used.
    unavailable,  ///< It did not come, and nothing of it is left.
    unsettled     ///< It may exist and be paid for. `abort_apply` with its provider tries again.
  };

  std::string planned;  ///< Its name in the plan.
  std::string name;     ///< The real one. Empty when it never registered.
  std::string instance_type;
  std::string zone;
  std::string key;  ///< Of its order.
  State state = State::kept;
  std::string detail;  ///< May be empty.
};

struct ApplyReport {
  enum class Outcome { done, dry_run, declined, stale, stopped, interrupted, deadline, partial };

  Outcome outcome = Outcome::done;
  std::string reason;  ///< Why it is stale, stopped or partial.

  /// Between a stale plan and the cluster. Otherwise, why a move has no replacement or was not made.
  std::vector<std::string> differences;
  std::vector<MoveReport> moves;
  std::vector<std::string> cleared;
  std::vector<std::string> released;  ///< Cordoned and empty, so that they can be switched off.
  std::vector<std::string> cordoned;  ///< By us, and still in use.
  bool left_behind = false;  ///< The API server was lost, so gates or admission configuration may remain.

  std::vector<std::string> outages;   ///< The workloads that the preview said would go down.
  std::vector<std::string> detached;  ///< Old pods that could be neither evicted nor handed back.
  int repairs = 0;                    ///< How often the moves were planned again.
  std::vector<Blocker> left;          ///< What keeps the approved nodes that a repair could not release.

  // With a provider. A node that it has removed is not under `released`.
  std::vector<AddedNode> added;
  std::vector<std::string> removed;
  std::vector<Blocker> not_removed;

  bool outdated = false;  ///< It stopped only because the cluster has changed, and no move went wrong.
};

/// Verifies the plan against the cluster as it is, and carries it out wave by wave. Whatever goes wrong on
/// the way is an outcome. Throws InputError for bad options or credentials, or a plan that adds nodes with no
/// provider, and ApiError when the cluster cannot be reached.
ApplyReport apply_plan(const Plan& plan, const ApplyOptions& options);

struct AbortReport {
  bool removed_admission = false;
  std::vector<std::string> ungated;
  std::vector<std::string> uncordoned;

  // The old pods of moves that start first.
  std::vector<std::string> handed_back;
  std::vector<std::string> evicted;
  std::vector<std::string> detached;  ///< Neither could be done.

  std::vector<AddedNode> added;
  std::vector<std::string> removed;  ///< Their removal had begun.
  std::vector<Blocker> not_removed;  ///< So had theirs.
};

template <>
inline constexpr auto first_members<ApplyPreview> =
    std::tuple(&ApplyPreview::cluster, &ApplyPreview::steering, &ApplyPreview::plan, &ApplyPreview::resumes);

template <>
inline constexpr auto first_members<ApplyReport> = std::tuple(
    &ApplyReport::outcome, &ApplyReport::reason, &ApplyReport::differences, &ApplyReport::moves,
    &ApplyReport::cleared, &ApplyReport::released, &ApplyReport::cordoned, &ApplyReport::left_behind);

template <>
inline constexpr auto first_members<AbortReport> =
    std::tuple(&AbortReport::removed_admission, &AbortReport::ungated, &AbortReport::uncordoned);

/// Removes our admission configuration, gates, cordons and marks for autoscalers, and nobody else's, and
/// settles the pods that we detached. With a provider, it gives back the empty nodes that we bought. Throws
/// ApiError, with status 409 while an apply is running in any namespace.
AbortReport abort_apply(const ApplyOptions& options);

}  // namespace stowage
