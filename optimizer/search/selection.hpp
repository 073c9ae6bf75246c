#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "optimizer/search/landscape.hpp"

namespace stowage::surrogate_search {

/// Whether a candidate is worth evaluating: not likely to fail, and not close to a point that is taken.
bool admissible(const Candidate& candidate, std::span<const Point> taken);

/// Up to `count` candidates: one by one those that add most hypervolume to the known ones and the earlier
/// picks, then those with the greatest crowding distance. None is likely to fail, or is close to another or
/// to a point that is `taken`. There is at least one known candidate.
std::vector<Candidate> select_batch(const Landscape& landscape, std::span<const Candidate> candidates,
                                    std::vector<Point> taken, int count);

/// Exactly `count` points, one by one far from each other and from the points `taken`, which are at least
/// one.
std::vector<Point> fill_gaps(std::vector<Point> taken, int count, std::uint64_t seed);

}  // namespace stowage::surrogate_search
