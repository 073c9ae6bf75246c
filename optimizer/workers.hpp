#pragma once

#include <memory>
#include <span>
#include <vector>

#include "optimizer/optimize.hpp"
#include "optimizer/task.hpp"

namespace stowage {

/// Does batches of tasks.
class Workers {
 public:
  virtual ~Workers() = default;

  /// How many tasks can run at once.
  virtual int count() const = 0;

  /// Called before the first batch of each planner, with the steps that it starts from and its absent nodes.
  virtual void prepare(const PlanSteps& /*start*/, const std::vector<Provision>& /*shortlist*/) {}

  /// Starts the tasks in order, and returns their results in order. One that has not started by the limit's
  /// deadline or stop has an empty result.
  virtual std::vector<TaskResult> run(const Planner& planner, std::span<const Task> tasks,
                                      const Effort& limit) = 0;
};

/// The threads of this process.
class Threads final : public Workers {
 public:
  int count() const override;
  std::vector<TaskResult> run(const Planner& planner, std::span<const Task> tasks,
                              const Effort& limit) override;
};

/// As `optimize`, with the exact evaluations done by `workers`.
Run optimize_on(Workers& workers, const Snapshot& snapshot, const Settings& settings,
                const RunControl& control);

}  // namespace stowage
