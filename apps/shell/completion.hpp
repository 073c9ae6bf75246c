#pragma once

#include <span>
#include <string>

#include "apps/cli/command.hpp"

namespace stowage {

/// What a shell may offer for the last of `words`, which are those after the program's name. The reply is in
/// the form that kubectl asks of its plugins: a candidate a line, with any description after a tab, and then
/// `:0` if file names may be offered too, or else `:4`.
std::string completions(std::span<const Command> commands, std::span<const std::string> words);

}  // namespace stowage
