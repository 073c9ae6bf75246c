#pragma once

#include "cluster/pod.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// Reads what controls a pod that has its namespace and labels, and whether that is known to replace it.
void read_owner(Field metadata, Pod& pod);

}  // namespace stowage
