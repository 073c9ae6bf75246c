#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace stowage {

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int usable_threads(int wanted) { return wanted > 0 ? std::min(wanted, thread_count()) : thread_count(); }

void with_threads(int threads, const std::function<void()>& work) { tbb::task_arena(threads).execute(work); }

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
#ifdef STOWAGE_THREAD_SANITIZER
  // The sanitizer cannot see how a prebuilt oneTBB hands work over, and would report each handover.
  // Suppressing those reports would hide the races in `work` with them, so plain threads stand in.
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads(thread_count());
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    });
  }
  for (std::future<void>& thread : threads) thread.get();
#else
  tbb::parallel_for(std::size_t{0}, count, work);
#endif
}

void for_each_in_turn(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  for_each_in_parallel(thread_count(), [&](std::size_t /*thread*/) {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  });
}

void side_by_side(const std::vector<std::function<void()>>& calls) {
  for_each_in_turn(calls.size(), [&](std::size_t index) { calls[index](); });
}

}  // namespace stowage
