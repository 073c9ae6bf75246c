#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/command.hpp"

namespace stowage {

/// "stowage choose RUN -o PLAN [OPTIONS]".
std::string usage_of(const Command& command);

/// "-o, --output PLAN".
std::string spellings_of(const Option& option);

/// Reads a subcommand's arguments from `words`, which start with the program and the subcommand. For `--help`
/// it prints the help and gives none. Throws InputError for bad usage.
std::optional<Arguments> parse_arguments(const Command& command, const std::vector<std::string>& words);

}  // namespace stowage
