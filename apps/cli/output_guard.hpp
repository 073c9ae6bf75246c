#pragma once

#include <string>

#include "apps/cli/command.hpp"

namespace stowage {

bool is_standard_output(const std::string& output);

/// In lower case, with its dot.
std::string extension_of(const std::string& output);

/// Throws InputError when writing --output would replace one of the command's inputs, or a file of any run.
void refuse_harmful_output(const Arguments& arguments);

/// Throws InputError when the name of --output promises a format that the command does not write. A name
/// that promises none, such as plan.tmp, is fine.
void refuse_misnamed_output(const Command& command, const Arguments& arguments);

}  // namespace stowage
