#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "surrogate/accuracy.hpp"

// A surrogate search over the unit box. The caller owns the loop: it evaluates a Latin hypercube, then one
// proposal after another. Both functions are pure, and give the same bytes on any number of threads.

namespace stowage {

using Point = std::vector<double>;

/// A point that was evaluated exactly.
struct Sample {
  Point x;  ///< In [0, 1]^n.
  Point f;  ///< The objectives, all minimised.
  /// False if it failed a duty. Its `f` is then never read, and the search learns to avoid its neighbourhood.
  /// A sample with an objective that is not finite, or beyond 1e150, counts as such.
  bool usable = true;
};

struct Proposal {
  std::vector<Point> points;       ///< The most promising first.
  std::vector<Accuracy> accuracy;  ///< One an objective: held out, in its units. Zeros for a constant one.
};

/// `count` points with, for each variable, one in each of `count` equal slices of [0, 1].
std::vector<Point> latin_hypercube(int variables, int count, std::uint64_t seed);

/// Exactly `batch` points to evaluate next, distinct from each other and from every sample. A batch of 0
/// gives the accuracy alone. With too little to learn from, the points fill the gaps between the samples.
/// `reached` are results that were found by other means: what they dominate is worth no evaluation.
/// Costs about samples^3 an objective, and runs on the caller's oneTBB arena.
///
/// The accuracy that comes with a batch is leave-one-out, which is free but optimistic on few samples. A
/// batch of 0 cross-validates whole fits instead, for about twice the cost of a batch: that is the figure to
/// show a user.
///
/// Throws std::invalid_argument for a negative batch, a batch without any sample to give the number of
/// variables, samples of unequal sizes, or a point outside the box.
Proposal propose(std::span<const Sample> samples, int batch, std::uint64_t seed,
                 std::span<const Point> reached = {});

}  // namespace stowage
