#pragma once

#include <string>
#include <vector>

#include "live/apply/patient_api.hpp"

// Our cordons carry an annotation, and the API server records who set the field. They throw ApiError.

namespace stowage {

inline constexpr const char* cordon_mark = "stowage/cordoned-for";

/// A node that is cordoned already, or has gone, is left as it is.
void cordon(const PatientApi& api, const std::string& node, const std::string& plan_id);

/// The nodes that we cordoned, for one plan or with an empty id for any.
std::vector<std::string> our_cordons(const PatientApi& api, const std::string& plan_id);

/// Takes back one of those. False when it has no such cordon.
bool uncordon(const PatientApi& api, const std::string& node, const std::string& plan_id);

/// Takes back those, and returns them.
std::vector<std::string> uncordon_ours(const PatientApi& api, const std::string& plan_id);

}  // namespace stowage
