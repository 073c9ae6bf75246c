#pragma once

#include <string>

#include "formats/yarn/properties.hpp"

namespace stowage {

/// A warning about the properties that affect placement, are not modelled, and are set away from their
/// defaults. Empty when there is none.
std::string unmodelled_warning(const YarnProperties& properties);

}  // namespace stowage
