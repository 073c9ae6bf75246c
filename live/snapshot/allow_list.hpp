#pragma once

#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace stowage {

/// Drops every field of an object that formats/kubernetes does not read, `kind` among them.
void trim_object(std::string_view kind, nlohmann::json& object);

}  // namespace stowage
