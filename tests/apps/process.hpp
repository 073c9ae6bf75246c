#pragma once

#include <map>
#include <string>

#include "tests/support/process.hpp"

namespace stowage::testing {

/// The built command, followed by `arguments`.
Words command_line(Words arguments);

/// Runs the built command to its end.
Finished run_stowage(Words arguments, const Streams& streams = {});

/// A file of examples/.
std::string example(const std::string& name = "cluster.yaml");

/// The contents of each file of a folder, by name.
std::map<std::string, std::string> files_of(const std::filesystem::path& folder);

/// The longest line of `text`, in bytes.
std::size_t widest_line(const std::string& text);

}  // namespace stowage::testing
