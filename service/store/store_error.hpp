#pragma once

#include <stdexcept>

namespace stowage::service {

/// The database could not be read or written, as on a full disk.
class StoreError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stowage::service
