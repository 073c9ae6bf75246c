#pragma once

#include <filesystem>
#include <string>

#include "cluster/input_error.hpp"

namespace stowage {

/// A file's contents, without white space around them. Throws InputError about `where` when it is unreadable
/// or empty, and leaves the path out: it may be the secret itself, in the wrong field.
std::string read_secret_file(const std::filesystem::path& path, const Location& where);

}  // namespace stowage
