#pragma once

#include "optimizer/search/landscape.hpp"

namespace stowage::surrogate_search {

/// Descends on the surrogates to a point that is no worse than the start in any objective and better in their
/// sum, without becoming likely to fail. It may stay where it is.
Candidate refine(const Landscape& landscape, const Candidate& start);

/// Descends on one objective, with the others only breaking ties, to stretch the front at that end.
Candidate refine_extreme(const Landscape& landscape, const Candidate& start, int objective);

}  // namespace stowage::surrogate_search
