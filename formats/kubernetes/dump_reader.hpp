#pragma once

#include "formats/input/source.hpp"
#include "formats/kubernetes/inventory.hpp"

namespace stowage {

/// Whether `read_dump` takes the input for JSON. Takes none of it.
bool looks_like_json(Source& source);

/// Adds the objects in one input, JSON or YAML, to `inventory`, holding the text of one object at a time.
/// Returns false for well-formed text with no Kubernetes object or list in it. Throws InputError when the
/// input is empty, malformed or cut short.
bool read_dump(Source& source, Inventory& inventory);

}  // namespace stowage
