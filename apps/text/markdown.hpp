#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// GitHub's Markdown. A word that could be taken for markup, a link or a mention is set as code: a backslash
// would not keep @name from calling on somebody.

namespace stowage {

/// One paragraph. A command or an option between backticks, such as `--survive node`, stays code.
std::string markdown_prose(std::string_view text);

/// The first row is the header. `alignment` has an l or an r for each column.
std::string markdown_table(std::string_view alignment, std::span<const std::vector<std::string>> rows);

}  // namespace stowage
