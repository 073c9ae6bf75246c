#include "optimizer/workers.hpp"

#include "base/parallel.hpp"

namespace stowage {

int Threads::count() const { return thread_count(); }

std::vector<TaskResult> Threads::run(const Planner& planner, std::span<const Task> tasks,
                                     const Effort& limit) {
  std::vector<TaskResult> results(tasks.size());
  for_each_in_turn(tasks.size(), [&](std::size_t i) {
    if (!reached(limit)) results[i] = run_task(planner, tasks[i], limit);
  });
  return results;
}

}  // namespace stowage
