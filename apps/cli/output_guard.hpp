#pragma once

#include "apps/cli/arguments.hpp"

namespace stowage {

/// Throws InputError when writing --output would replace one of the command's inputs, or a file of any run.
void refuse_harmful_output(const Arguments& arguments);

}  // namespace stowage
