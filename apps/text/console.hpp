#pragma once

#include <string_view>

// All that the command prints goes through here: results to standard output, the rest to standard error.

namespace stowage {

/// Makes a failed write an error instead of a signal. Call it before any file is opened.
void prepare_console();

/// Throws InputError when the write fails, unless the reader has merely left, as `head` does.
void print_result(std::string_view text);

/// To standard error, as it is. A failure is ignored, as there is nowhere to report it.
void print_aside(std::string_view text) noexcept;

/// One line each, made printable.
void print_warning(std::string_view message);
void print_error(std::string_view message);

}  // namespace stowage
