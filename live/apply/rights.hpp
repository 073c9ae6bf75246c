#pragma once

#include <vector>

#include "cluster/steps.hpp"
#include "live/apply/patient_api.hpp"

namespace stowage {

/// For a resource in one namespace, or with none in all. Throws ApiError.
bool has_right(const PatientApi& api, const std::string& verb, const std::string& resource,
               const std::string& subresource = "", const std::string& group = "",
               const std::string& space = "");

/// Asks the API server whether we may do all that the steps take. To find out after the first eviction that a
/// gate cannot be removed would leave a pod Pending. One that `repairs` may come to evict in any case. Throws
/// InputError, naming each right that is missing.
void require_rights(const PatientApi& api, const std::vector<std::vector<NamedStep>>& steps, bool repairs);

}  // namespace stowage
