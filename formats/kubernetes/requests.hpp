#pragma once

#include "cluster/resources.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// A map of quantities, each rounded up. Zeros are left out.
Resources read_resources(Field quantities);

/// Whether an init container keeps running beside the others.
bool is_sidecar(Field init_container);

/// What the scheduler counts for a pod, summed exactly and then rounded up. Zeros are left out.
Resources effective_requests(Field spec, Field status);

/// What a quota counts of a pod's limits. One that cannot be read counts as `max_amount`. Zeros are left out.
Resources effective_limits(Field spec);

/// Whether a pod's status tells of a resize that is pending, refused or under way.
bool is_resizing(Field status);

}  // namespace stowage
