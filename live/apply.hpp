#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "live/connection.hpp"
#include "live/steering_options.hpp"

// Carries a plan out on a live cluster. docs/apply.md describes each step.

namespace stowage {

/// What an apply is about to do, for the operator to approve.
struct ApplyPreview {
  std::string cluster;   ///< The context and the server.
  std::string steering;  ///< How. Empty without steering.
  Plan plan;             ///< What remains of it, in the pods' present names.
  bool resumes = false;  ///< Then it is verified only once the moves under way have ended.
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
};

/// One move of the plan, and what came of it.
struct MoveReport {
  Move planned;
  int wave = 0;             ///< From 1.
  std::string landed;       ///< Empty when it was not made, or its pod has no node.
  std::string replacement;  ///< The new pod's name.
  bool evicted = false;
};

struct ApplyReport {
  enum class Outcome { done, dry_run, declined, stale, stopped, interrupted };

  Outcome outcome = Outcome::done;
  std::string reason;  ///< Why it is stale or stopped.

  /// Between a stale plan and the cluster. Otherwise, why a move has no replacement or was not made.
  std::vector<std::string> differences;
  std::vector<MoveReport> moves;
  std::vector<std::string> cleared;
  std::vector<std::string> released;  ///< Cordoned and empty, so that they can be switched off.
  std::vector<std::string> cordoned;  ///< By us, and still in use.
  bool left_behind = false;  ///< The API server was lost, so gates or admission configuration may remain.
};

/// Verifies the plan against the cluster as it is, and carries it out wave by wave. Whatever goes wrong on
/// the way is an outcome. Throws InputError for bad options or credentials, and ApiError when the cluster
/// cannot be reached.
ApplyReport apply_plan(const Plan& plan, const ApplyOptions& options);

struct AbortReport {
  bool removed_admission = false;
  std::vector<std::string> ungated;
  std::vector<std::string> uncordoned;
};

/// Removes our admission configuration, gates, cordons and marks for autoscalers, and nobody else's. Throws
/// ApiError, with status 409 while an apply is running in any namespace.
AbortReport abort_apply(const ApplyOptions& options);

}  // namespace stowage
