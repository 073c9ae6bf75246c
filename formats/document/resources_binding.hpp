#pragma once

#include <string>
#include <string_view>

#include "cluster/resources.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// A map such as {cpu: 1500m, memory_gib: 8}, whose keys and units are those of a table. A key inside single
/// quotes is a resource's exact name, and is written so where a table would read it as another.
Binding bind_resources(Resources& resources);

/// Adds one member of such a map. Throws InputError, also when `resources` has that resource already.
void read_resource(const JsonField& member, Resources& resources);

/// The exact Kubernetes quantity: "2", "1500m", "8Gi".
std::string quantity_text(std::string_view resource, Amount amount);

}  // namespace stowage
