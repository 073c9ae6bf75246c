#pragma once

#include "cluster/catalog.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

Binding bind_provision(Provision& provision);

/// A purchase's form in plans and in runs.
Binding bind_purchase(Purchase& purchase);

}  // namespace stowage
