#pragma once

#include <cstddef>
#include <functional>
#include <vector>

// All parallel computation goes through here, on oneTBB.

namespace stowage {

/// How many threads `for_each_in_parallel` would use now.
int thread_count();

/// How many threads to use when so many are wanted: no more than the cores, and all of them for 0.
int usable_threads(int wanted);

/// Calls `work` on this thread, and holds what it does in parallel to so many threads.
void with_threads(int threads, const std::function<void()>& work);

/// Calls `work` once with each index below `count`, in any order, and returns when all calls have. If any
/// throws, one of the exceptions is thrown here.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same, but the calls begin in the order of their indices.
void for_each_in_turn(std::size_t count, const std::function<void(std::size_t)>& work);

/// Makes the calls at once, as far as there are threads.
void side_by_side(const std::vector<std::function<void()>>& calls);

}  // namespace stowage
