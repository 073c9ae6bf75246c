#pragma once

#include <stdexcept>
#include <string>

namespace stowage::service {

/// A request that is turned down, and has changed nothing.
class Refusal : public std::runtime_error {
 public:
  /// Numbered as in HTTP.
  enum Kind {
    unknown_caller = 401,
    forbidden = 403,
    not_found = 404,
    wrong_method = 405,
    conflict = 409,
    too_large = 413,
    wrong_type = 415,
    queue_full = 429
  };

  Refusal(Kind why, const std::string& message) : std::runtime_error(message), kind(why) {}

  Kind kind;
};

}  // namespace stowage::service
