#pragma once

#include <optional>

#include "formats/usage/usage_reader.hpp"
#include "live/apply.hpp"
#include "live/take_snapshot.hpp"
#include "service/service.hpp"

// One cluster's loop in one process: a service that decides, and an agent that carries out. docs/operate.md
// describes it.

namespace stowage::service {

struct OperateOptions {
  std::string cluster = "default";
  Settings settings;
  bool once = false;

  /// Its `stop`, `report_progress` and `warn` serve the whole loop, and must be set. Its `enrich` is the
  /// loop's own.
  ApplyOptions apply;

  /// Adds prices, a catalog, signals and alerts to a fresh snapshot, and any warnings. May be empty.
  std::function<void(Snapshot&, std::vector<std::string>&)> describe_nodes;

  std::vector<UsageFile> usage;
  SnapshotOptions measured;
  PrometheusAccess prometheus_access;

  std::string own_pod;  ///< "namespace/name", or a name alone. No plan moves it.

  std::function<void(const RoundRecord&)> report_round;  ///< Called when the latest round has changed.
};

/// Runs rounds under the service's policy until it is stopped, or with `once` just one, which it returns.
/// Unless it only advises, it first waits to be the leader.
///
/// Throws InputError, and ApiError when the API server refuses it at the start. Later failures are warnings,
/// and are tried again, but `once` throws them: with status 409 when another process leads.
std::optional<RoundRecord> operate(Service& service, const OperateOptions& options);

/// Takes the lead by force, waits for the leader to wind its apply down, and clears up whatever is left. No
/// replica can lead again for the lease's duration. Throws as `operate` does with `once`.
void retire(Service& service, const OperateOptions& options);

}  // namespace stowage::service
