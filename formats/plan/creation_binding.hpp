#pragma once

#include "cluster/creation.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// An entry of a plan's "creates". Of its pod, only the members that `Creation` lists are kept.
Binding bind_creation(Creation& creation);

}  // namespace stowage
