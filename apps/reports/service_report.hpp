#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

// The service's replies, for a person.

namespace stowage {

/// A table of a list of jobs, and why those that wait or failed do so.
std::string jobs_text(const nlohmann::json& jobs);

/// From {"clusters", "jobs", "plans"}.
std::string service_text(const nlohmann::json& overview);

/// Indented ASCII with a final line end.
std::string reply_json(const nlohmann::json& reply);

}  // namespace stowage
