#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "live/apply/patient_api.hpp"

// Reads the API server's objects for the providers.

namespace stowage {

/// Null when there is none.
nlohmann::json fetch_object(const PatientApi& api, const std::string& path);
std::vector<nlohmann::json> fetch_objects(const PatientApi& api, const std::string& path);

std::string metadata_text(const nlohmann::json& object, std::string_view key);
std::string label_text(const nlohmann::json& object, std::string_view key);
std::string provider_id_of(const nlohmann::json& object);  ///< From its spec.
bool is_being_deleted(const nlohmann::json& object);

/// Null when it has none of that type.
const nlohmann::json& condition_of(const nlohmann::json& object, std::string_view type);

/// Throws InputError unless the credentials have each right. An empty `space` stands for all.
void require_provider_rights(const PatientApi& api, const std::string& group, const std::string& resource,
                             const std::vector<std::string>& verbs, const std::string& space = "");

}  // namespace stowage
