#pragma once

#include "cluster/constraints.hpp"
#include "formats/kubernetes/selectors.hpp"

namespace stowage {

/// What the `spec` of a pod with these labels asks of its place.
Constraints read_constraints(Field spec, const Labels& labels, Unsupported& unsupported);

}  // namespace stowage
