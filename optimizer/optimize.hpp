#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

struct Extensions;

/// How far a run has come.
struct RunProgress {
  std::string_view stage;  ///< "duties", "baselines", "policies", "surrogates" or "local search".
  double share_done = 0;   ///< From 0 to 1.
  int evaluations = 0;
  int plans = 0;
  double cheapest = 0;  ///< 0 while there is no plan.
};

/// How a run is carried out. Only `deadline`, `stop` and `start_from` can change its result.
struct RunControl {
  int threads = 0;  ///< 0 uses every core.

  /// When `optimize` is to return. Unless the settings fix the evaluations, the search uses all the time
  /// until then.
  std::optional<std::chrono::steady_clock::time_point> deadline;

  /// When it turns true, the search ends with the front that it has. May be set from a signal handler.
  const std::atomic<bool>* stop = nullptr;

  /// The bytes of a checkpoint to go on from, or empty. The run then ends as an unbroken one would have.
  std::string resume_from;

  /// The three below may be unset, and are called on the caller's thread.

  /// Called now and then, and before a stopped run returns, with bytes for `resume_from`.
  std::function<void(std::string_view)> save_checkpoint;
  std::function<void(const RunProgress&)> report_progress;
  std::function<void(const std::string&)> warn;

  /// The program's own rules and costs: see models/extensions.hpp.
  const Extensions* extensions = nullptr;

  /// A run of an earlier snapshot of the cluster, whose plans are mended and offered to the front. If little
  /// has changed since, that is all the search, unless the settings fix the evaluations or there is a
  /// deadline.
  const Run* start_from = nullptr;
};

template <>
inline constexpr auto first_members<RunControl> = std::tuple(
    &RunControl::threads, &RunControl::deadline, &RunControl::stop, &RunControl::resume_from,
    &RunControl::save_checkpoint, &RunControl::report_progress, &RunControl::warn, &RunControl::extensions);

/// Searches for a front of plans. Each has passed the verifier, and every figure is exact. Without a
/// deadline, the same snapshot and settings give an equal run on any number of threads.
///
/// Throws InputError when the snapshot and the settings do not go together, and when the checkpoint is
/// damaged or belongs to another snapshot or other settings.
Run optimize(const Snapshot& snapshot, const Settings& settings, const RunControl& control = {});

}  // namespace stowage
