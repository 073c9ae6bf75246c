#pragma once

#include <cstddef>
#include <functional>

namespace stowage {

/// Three stages that each piece of work passes through. A piece lives in a slot, which is a number that the
/// caller gives meaning to, and no two pieces have one slot at once.
struct Pipeline {
  std::size_t slots = 1;

  /// Makes the next piece, one at a time. Returns false if it is the last.
  std::function<bool(std::size_t slot)> produce;

  /// Runs on several pieces at once.
  std::function<void(std::size_t slot)> transform;

  /// Takes the pieces one at a time, in the order in which they were made.
  std::function<void(std::size_t slot)> consume;
};

/// Runs the stages beside each other, on the threads of `for_each_in_parallel`. An exception ends them all,
/// and is thrown here.
void run_pipeline(const Pipeline& pipeline);

}  // namespace stowage
