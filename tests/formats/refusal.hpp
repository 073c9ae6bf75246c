#pragma once

#include <string>

#include "cluster/input_error.hpp"

namespace stowage::testing {

/// The message of the InputError that `read` throws, or "accepted".
template <typename Read>
std::string refusal_of(const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace stowage::testing
