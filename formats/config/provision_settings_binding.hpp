#pragma once

#include "cluster/catalog.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// The config's `provision` section.
Binding bind_provision_settings(ProvisionSettings& provision);

}  // namespace stowage
