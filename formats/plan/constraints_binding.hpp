#pragma once

#include "cluster/constraints.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// Writes only what differs from the defaults. A selector is a list of requirements.
Binding bind_constraints(Constraints& constraints);

}  // namespace stowage
