#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace stowage {

/// Where in the input something is. Any part may be empty.
struct Location {
  std::string file;    ///< "pods.csv"
  std::string object;  ///< "Pod shop/web-1", or "line 7"
  std::string field;   ///< "spec.containers[0].resources.requests.cpu"
};

/// Bad input or usage. The command prints it and exits with status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}

  /// Reads "file: object: field: problem".
  InputError(const Location& where, std::string_view problem);

  /// Reads "file: object: field: "value" problem", so `problem` starts with a verb: "is negative".
  InputError(const Location& where, std::string_view value, std::string_view problem);
};

/// `text` with control characters and malformed UTF-8 written as escapes, so that it is safe on a terminal.
std::string printable(std::string_view text);

/// The first few of some names, for a message: "a, b, c and 4 more".
std::string some_of(std::span<const std::string> names, std::size_t shown = 3);

/// Advice for an unknown name: `did you mean "x"?` when one of `known` is close, and otherwise the list.
std::string suggest(std::string_view given, std::span<const std::string_view> known);

}  // namespace stowage
