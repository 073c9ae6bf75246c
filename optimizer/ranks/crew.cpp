#include "optimizer/ranks/crew.hpp"

#include <algorithm>

namespace stowage {

void Crew::start(Task task) {
  Effort limit{.stop = &stop_};
  if (task.has_deadline) limit.deadline = Clock::now() + Clock::duration(task.ticks_left);
  running_.push_back(std::async(std::launch::async, [this, limit, task = std::move(task)] {
    return Answer{task.index, run_task(planner_, task.task, limit)};
  }));
}

std::optional<Answer> Crew::take() {
  const auto ended = std::ranges::find_if(running_, [](const std::future<Answer>& answer) {
    return answer.wait_for(Clock::duration::zero()) == std::future_status::ready;
  });
  if (ended == running_.end()) return std::nullopt;
  std::future<Answer> answer = std::move(*ended);
  running_.erase(ended);
  return answer.get();
}

}  // namespace stowage
