#include "optimizer/workers.hpp"

#include <atomic>

#include "base/parallel.hpp"

namespace stowage {

bool reached(const Effort& limit) {
  return (limit.stop != nullptr && limit.stop->load()) || (limit.deadline && Clock::now() >= *limit.deadline);
}

int Threads::count() const { return thread_count(); }

std::vector<TaskResult> Threads::run(const Planner& planner, std::span<const Task> tasks,
                                     const Effort& limit) {
  std::vector<TaskResult> results(tasks.size());
  std::atomic<std::size_t> next = 0;
  for_each_in_parallel(count(), [&](std::size_t) {
    for (std::size_t i = next++; i < tasks.size() && !reached(limit); i = next++)
      results[i] = run_task(planner, tasks[i], limit);
  });
  return results;
}

}  // namespace stowage
