#pragma once

#include <vector>

#include "cluster/settings.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// Every setting's key and range: the one form of settings in configs, plans and runs. `first` come before
/// them.
Binding bind_settings(Settings& settings, std::vector<bind::Member> first = {});

}  // namespace stowage
