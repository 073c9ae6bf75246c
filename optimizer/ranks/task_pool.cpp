#include "optimizer/ranks/task_pool.hpp"

#include <algorithm>

namespace stowage {

void TaskPool::start(Order order) {
  Effort limit{.stop = &stop_};
  if (order.has_deadline) limit.deadline = Clock::now() + Clock::duration(order.ticks_left);
  running_.push_back(std::async(std::launch::async, [this, limit, order = std::move(order)] {
    return Answer{order.index, run_task(planner_, order.task, limit)};
  }));
}

std::optional<Answer> TaskPool::take() {
  const auto ended = std::ranges::find_if(running_, [](const std::future<Answer>& answer) {
    return answer.wait_for(Clock::duration::zero()) == std::future_status::ready;
  });
  if (ended == running_.end()) return std::nullopt;
  std::future<Answer> answer = std::move(*ended);
  running_.erase(ended);
  return answer.get();
}

}  // namespace stowage
