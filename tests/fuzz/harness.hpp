#pragma once

#include <filesystem>
#include <string_view>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"

// A reader may accept its input or throw InputError. Any other exception, a sanitizer's report or a failed
// `require` is a finding.

namespace stowage::fuzz {

/// Each target defines this.
void try_input(std::string_view input);

/// Aborts unless `holds`.
void require(bool holds, std::string_view claim);

/// Writes a file in a folder that lasts as long as the process.
std::filesystem::path as_file(std::string_view name, std::string_view contents);

/// Whether `read` returns. A refusal must be safe to print.
template <typename Read>
bool accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const InputError& error) {
    require(printable(error.what()) == error.what(), "a message is printable");
    return false;
  }
}

}  // namespace stowage::fuzz
