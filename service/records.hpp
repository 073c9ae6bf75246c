#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the service keeps. The database holds states by their position, so add new ones at the end.

namespace stowage::service {

using Id = std::int64_t;
using Seconds = std::chrono::duration<double>;
using Time = Seconds;  ///< Since 1970.

enum class JobState { queued, blocked, pending, assigned, running, succeeded, failed, cancelled };
enum class WorkState { assigned, started, refused, succeeded, failed, cancelled };
enum class PlanState { waiting, approved, rejected, expired, applied, failed };
enum class RoundState {
  idle,
  paused,
  stopped,
  advised,
  waiting,
  applying,
  applied,
  partial,
  failed,
  rejected,
  dropped
};

inline constexpr auto job_states = std::to_array<std::string_view>(
    {"queued", "blocked", "pending", "assigned", "running", "succeeded", "failed", "cancelled"});
inline constexpr auto work_states =
    std::to_array<std::string_view>({"assigned", "started", "refused", "succeeded", "failed", "cancelled"});
inline constexpr auto plan_states =
    std::to_array<std::string_view>({"waiting", "approved", "rejected", "expired", "applied", "failed"});
inline constexpr auto round_states =
    std::to_array<std::string_view>({"idle", "paused", "stopped", "advised", "waiting", "applying", "applied",
                                     "partial", "failed", "rejected", "dropped"});

constexpr std::string_view name_of(RoundState state) { return round_states.at(static_cast<int>(state)); }
constexpr std::string_view name_of(PlanState state) { return plan_states.at(static_cast<int>(state)); }
constexpr bool is_open(RoundState state) {
  return state == RoundState::waiting || state == RoundState::applying;
}
constexpr bool is_waiting(JobState state) { return state <= JobState::pending; }
constexpr bool is_finished(JobState state) { return state >= JobState::succeeded; }
constexpr bool is_finished(WorkState state) { return state >= WorkState::refused; }

struct JobRecord {
  Id id = 0;
  std::string name;
  int replicas = 0;
  Time submitted{};
  JobState state = JobState::queued;
  int attempts = 0;
  Time retry_at{};  ///< Of a pending job.
  std::vector<std::string> reasons;
  std::string submission;  ///< The name of the Kubernetes object that runs it.
  std::optional<int> exit_code;
};

/// One job's share in one piece of work.
struct PartRecord {
  Id work = 0;
  Id job = 0;
  std::string container;  ///< Empty for a manifest, whose containers are its author's.
  WorkState state = WorkState::assigned;
  std::optional<int> exit_code;
};

/// What one cluster's agent is to do: create a submission, or carry out an approved plan.
struct WorkRecord {
  Id id = 0;
  std::string cluster;
  Id proposal = 0;  ///< The PlanRecord that it carries out. 0 for jobs.
  WorkState state = WorkState::assigned;
  bool cancelled = false;  ///< The agent is asked to end it.
  int replicas = 0;
  std::vector<std::string> nodes;  ///< As planned, until the agent reports them.
  std::string reason;
  std::string plan;  ///< A stowage.plan/1. Dropped when the work has finished.

  /// A plan that was taken back before its agent began it.
  bool is_withdrawn() const { return proposal != 0 && cancelled && state == WorkState::assigned; }
};

/// What a plan is for. Release 0.1 kept none.
struct PlanAccount {
  std::string why;
  std::vector<std::string> undone;  ///< What is wrong and stays so, a sentence each.

  // It takes pods off these for being so, and is obsolete once one no longer is.
  std::vector<std::string> fatal_nodes;
  std::vector<std::string> hot_nodes;
};

/// A plan of recovery or rebalancing, or of a round.
struct PlanRecord {
  Id id = 0;
  std::string cluster;
  std::string kind;
  PlanState state = PlanState::waiting;
  int moves = 0;
  Time created{};
  Time expires{};
  std::string reason;
  std::string steps;  ///< Equal for plans that do the same.
  std::string plan;   ///< A stowage.plan/1.
  PlanAccount account;

  int revision = 0;  ///< How often its state has changed.
  std::optional<Time> changed;
  std::optional<Time> started;  ///< By its agent.
};

/// One look at a cluster by its loop, and what came of it. Looks in a row that change nothing, for the same
/// reason, are one record. Prices are for an hour.
struct RoundRecord {
  Id id = 0;
  std::string cluster;
  Time time{};
  Time until{};     ///< Of the last of those looks, or when its plan ended.
  Id proposal = 0;  ///< Its PlanRecord, if it has one.
  RoundState state = RoundState::idle;
  std::string kind;  ///< "consolidation" or "duties". Empty when it has no plan.
  std::string reason;
  Seconds took{};  ///< The last of those looks, with its search.

  double price = 0;  ///< The cluster's, before.
  bool relative_prices = false;
  double promised = 0;         ///< The plan's saving.
  std::optional<double> seen;  ///< How far the cluster's price has fallen since.

  int moves = 0;
  int releases = 0;
  int purchases = 0;
  std::optional<int> moved;

  // Bounds on the apply, with its repairs.
  std::optional<Time> deadline;
  std::optional<int> most_moves;

  bool operator==(const RoundRecord&) const = default;
};

/// What the loop of a cluster remembers, in the forms of loop/stored_forms.hpp.
struct LoopRecord {
  std::string cluster;
  std::string ledger;
  std::string sightings;
};

struct ClusterRecord {
  std::string name;
  std::optional<Time> reported;
  std::string guide;  ///< Its chosen plan, as a plan file. May be empty.
};

}  // namespace stowage::service
