#pragma once

#include <chrono>
#include <string>

#include "cluster/selector.hpp"
#include "live/apply.hpp"
#include "service/client/service_client.hpp"

// What runs beside a member cluster. docs/agent.md describes it.

namespace stowage {

struct AgentOptions {
  std::string cluster;
  Labels labels;
  ServiceAccess service;
  std::chrono::duration<double> interval{15};  ///< Between reports of the cluster's state.
  bool once = false;                           ///< One report and one round of work.
  bool tells_of_work = true;                   ///< A line of progress whenever the service is told something.

  /// Its `stop`, `report_progress` and `warn` serve the whole agent, and must be set. `warn` is called from
  /// two threads. `approve` and `resume` are the agent's own.
  ApplyOptions apply;
};

/// Returns when it is stopped. Throws InputError for bad options, and ApiError when the service refuses its
/// token at the start. Other failures are warnings, and are tried again, but `once` throws them.
void run_agent(const AgentOptions& options);

}  // namespace stowage
