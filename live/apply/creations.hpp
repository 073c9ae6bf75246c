#pragma once

#include <string>

#include "cluster/creation.hpp"
#include "live/apply/patient_api.hpp"

namespace stowage {

/// The annotation that holds the id of the plan that last created or scaled up an object.
inline constexpr const char* creation_mark = "stowage/placed-by";

/// Why the plan's new work cannot be created, as a dry run shows. Empty when it can.
std::string obstacle_to_creating(const PatientApi& api, const Creation& creation, const std::string& plan_id);

/// Creates the object with as many replicas as the plan places, or scales it up by as many. It is annotated
/// with the plan's id, so a second call does nothing. With `gated`, a bare Pod gets our gate. Throws Halt and
/// ApiError.
void create_work(const PatientApi& api, const Creation& creation, const std::string& plan_id, bool gated);

}  // namespace stowage
