#pragma once

#include <stop_token>

#include "service/agent/agent.hpp"
#include "service/agent/shared_cache.hpp"

namespace stowage {

/// Takes a snapshot of the cluster and sends it to the service. Throws ApiError and InputError.
void report_state(const ServiceClient& service, const AgentOptions& options, SharedCache& cache,
                  const std::stop_token& stop);

}  // namespace stowage
