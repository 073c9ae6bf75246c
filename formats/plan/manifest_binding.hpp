#pragma once

#include <cstddef>
#include <string>

#include "formats/document/binding.hpp"

namespace stowage {

/// JSON text, embedded as an object. It is written as a string where it would not read back the same, as when
/// it is not compact, or where it nests deeper than `max_depth`. Empty text is null.
Binding bind_manifest(std::string& json, std::size_t max_depth);

}  // namespace stowage
