#pragma once

#include "live/client/http.hpp"
#include "live/take_snapshot.hpp"

namespace stowage {

/// What every query to a Prometheus carries.
struct PrometheusLogin {
  HttpHeaders headers;  ///< Those that are no secret.
  HttpIdentity identity;
};

/// Reads the files and the environment that they name. Throws InputError, which quotes no secret.
PrometheusLogin read_login(const PrometheusSource& source, const PrometheusAccess& access);

}  // namespace stowage
