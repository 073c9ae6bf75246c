#pragma once

#include <map>
#include <string>

#include "cluster/node.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

using VolumeLimits = std::map<std::string, int>;

/// A Node object, without its volume limits.
Node read_node(Field object);

/// The limits in a CSINode object, by driver.
VolumeLimits read_volume_limits(Field object);

TaintEffect read_taint_effect(Field effect);

}  // namespace stowage
