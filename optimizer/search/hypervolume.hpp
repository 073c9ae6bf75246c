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

}  // namespace stowage
