#pragma once

#include <span>
#include <string>
#include <string_view>

#include "apps/cli/command.hpp"

namespace stowage {

/// stowage(1), in roff, from the same words as each command's help.
std::string man_page(std::span<const Command> commands, std::string_view version);

}  // namespace stowage
