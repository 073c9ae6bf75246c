#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/command.hpp"

namespace stowage {

/// Reads a subcommand's arguments from `words`, which start with the program and the subcommand. For `--help`
/// it prints the help and gives none. Throws InputError for bad usage.
std::optional<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words);

}  // namespace stowage
