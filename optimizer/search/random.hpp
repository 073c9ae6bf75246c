#pragma once

#include <random>

namespace stowage::surrogate_search {

/// A number in [0, 1). The standard distributions differ between libraries; this does not.
inline double uniform(std::mt19937_64& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

}  // namespace stowage::surrogate_search
