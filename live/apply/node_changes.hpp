#pragma once

#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "live/apply/patient_api.hpp"

// What cordons and marks for autoscalers share. They throw ApiError.

namespace stowage {

/// Sends the merge patch that `patch_for` makes of the node, on condition that the node has not changed
/// since. False when that patch is null, or the node has gone.
bool change_node(const PatientApi& api, const std::string& name,
                 const std::function<nlohmann::json(const nlohmann::json&)>& patch_for);

/// The names of the nodes at `path` that are `wanted`.
std::vector<std::string> nodes_where(const PatientApi& api, const std::string& path,
                                     const std::function<bool(const nlohmann::json&)>& wanted);

/// Whether the API server records another than Stowage as having set a field, such as {"spec", "taints"}.
bool is_set_by_another(const nlohmann::json& node, const std::vector<std::string>& field);

}  // namespace stowage
