#pragma once

#include <span>

#include "optimizer/search/proposal.hpp"

namespace stowage {

/// The volume that the points dominate under the reference, all objectives minimised. A point that is not
/// strictly under the reference in every objective adds nothing, and no points give 0.
///
/// Exact up to four objectives. Above that it is estimated from a fixed sample, so the same points give the
/// same bytes in any order, but a point added may lower the estimate within its error.
///
/// Throws std::invalid_argument if sizes differ, or if the volume would be infinite.
double hypervolume(std::span<const Point> points, const Point& reference);

/// The positions of the first `fixed` points, and then of those that one by one add most hypervolume, until
/// there are `count`. The box is that of the points themselves, and a fifth more.
std::vector<std::size_t> best_subset(std::span<const Point> points, std::size_t fixed, std::size_t count);

}  // namespace stowage
