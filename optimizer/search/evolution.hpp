#pragma once

#include <cstdint>
#include <vector>

#include "optimizer/search/landscape.hpp"

namespace stowage::surrogate_search {

/// Runs NSGA-II on the surrogates, from the best samples and some random points, until its hypervolume stalls
/// or a cap on generations. Returns its last few populations, so points may repeat. Some objective must vary.
std::vector<Candidate> evolve(const Landscape& landscape, std::uint64_t seed);

}  // namespace stowage::surrogate_search
