#pragma once

#include "service/client/service_client.hpp"

namespace stowage {

/// The job, as the service describes it, once it has ended. Each state that it is seen in goes to standard
/// error. It waits out a restart of the service. Throws ApiError.
nlohmann::json follow_job(const ServiceClient& service, nlohmann::json job);

}  // namespace stowage
