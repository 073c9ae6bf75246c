#pragma once

#include <filesystem>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace stowage {

/// The documents of a YAML or JSON file that may hold credentials. Throws InputError, which quotes none of
/// it.
std::vector<nlohmann::json> read_secret_yaml(const std::filesystem::path& file);

}  // namespace stowage
