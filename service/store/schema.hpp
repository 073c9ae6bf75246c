#pragma once

#include "service/store/database.hpp"

namespace stowage::service {

/// Takes the database for this process alone, makes its commits durable, and brings it to the present schema.
/// Throws StoreError, and changes nothing, if it is in use, newer, or another program's.
void take_and_migrate(Database& database);

}  // namespace stowage::service
