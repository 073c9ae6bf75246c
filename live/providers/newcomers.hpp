#pragma once

#include <vector>

#include <nlohmann/json_fwd.hpp>

// Tells objects that were created after some moment from those that were there, by the server's clock alone.

namespace stowage {

/// Stands for the moment at which these were all: the latest time of creation, and the UIDs that share it.
nlohmann::json horizon_of(const std::vector<nlohmann::json>& objects);

bool is_newcomer(const nlohmann::json& object, const nlohmann::json& horizon);

}  // namespace stowage
