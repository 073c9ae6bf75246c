#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "optimizer/search/landscape.hpp"

namespace stowage::surrogate_search {

/// Moves every second pick at random, as far as the surrogates cannot tell that it makes them worse. They
/// stay apart from each other and from the points `taken`.
///
/// The surrogates' best points all share one guess at each variable that is poorly known. Evaluating them as
/// they are would teach nothing about that variable, and the guess would never be put right.
void explore(const Landscape& landscape, std::span<Candidate> picks, std::vector<Point> taken,
             std::uint64_t seed);

}  // namespace stowage::surrogate_search
