#pragma once

#include "cluster/selector.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// Reads "app=web,tier in (a,b)", a map of labels, or matchLabels and matchExpressions as in a manifest. It
/// writes the last form, which holds any selector exactly.
Binding bind_label_selector(Selector& selector);

}  // namespace stowage
