#pragma once

#include <random>
#include <string>

namespace stowage {

/// So many hexadecimal digits that nobody can guess.
inline std::string random_token(std::size_t digits) {
  std::random_device random;
  std::string token(digits, '0');
  for (char& digit : token) digit = "0123456789abcdef"[random() % 16];
  return token;
}

}  // namespace stowage
