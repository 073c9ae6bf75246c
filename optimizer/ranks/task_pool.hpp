#pragma once

#include <atomic>
#include <future>
#include <list>
#include <optional>

#include "optimizer/ranks/messages.hpp"

namespace stowage {

/// Does one rank's orders, each on a thread of its own, so that the caller stays free for messages. It
/// is the leader that keeps their number within the rank's threads.
class TaskPool {
 public:
  /// The planner must outlive the pool.
  explicit TaskPool(const Planner& planner) : planner_(planner) {}

  /// Stops the orders, and waits for them.
  ~TaskPool() { stop(); }

  void start(Order order);

  /// The answer to an order that has ended, if any has. Throws what the order threw.
  std::optional<Answer> take();

  /// Makes every order wind up at once, now and from now on.
  void stop() { stop_ = true; }

 private:
  const Planner& planner_;
  std::atomic<bool> stop_ = false;
  std::list<std::future<Answer>> running_;  ///< Last, as its threads use the other members.
};

}  // namespace stowage
