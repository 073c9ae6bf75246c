#pragma once

#include <nlohmann/json_fwd.hpp>

#include "formats/kubernetes/kind.hpp"

namespace stowage {

/// Drops every field of an object that formats/kubernetes does not read, `kind` among them.
void trim_object(ObjectKind kind, nlohmann::json& object);

}  // namespace stowage
