#pragma once

#include <SQLiteCpp/Exception.h>

namespace stowage::service {

/// The database could not be read or written, as on a full disk.
using StoreError = SQLite::Exception;

}  // namespace stowage::service
