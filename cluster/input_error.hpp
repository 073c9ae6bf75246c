#pragma once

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

}  // namespace stowage
