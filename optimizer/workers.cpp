#include "optimizer/workers.hpp"

#include <algorithm>

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

namespace stowage {

int usable_threads(int wanted) {
  const int cores = tbb::this_task_arena::max_concurrency();
  return wanted > 0 ? std::min(wanted, cores) : cores;
}

bool reached(const Effort& limit) {
  return (limit.stop != nullptr && limit.stop->load()) || (limit.deadline && Clock::now() >= *limit.deadline);
}

int Threads::count() const { return tbb::this_task_arena::max_concurrency(); }

std::vector<TaskResult> Threads::run(const Planner& planner, std::span<const Task> tasks,
                                     const Effort& limit) {
  std::vector<TaskResult> results(tasks.size());
  std::atomic<std::size_t> next = 0;
  tbb::task_group group;
  for (int thread = 0; thread < count(); ++thread) {
    group.run([&] {
      for (std::size_t i = next++; i < tasks.size() && !reached(limit); i = next++)
        results[i] = run_task(planner, tasks[i], limit);
    });
  }
  group.wait();
  return results;
}

}  // namespace stowage
