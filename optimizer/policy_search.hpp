#pragma once

#include <span>
#include <vector>

#include "optimizer/archive.hpp"
#include "optimizer/policy.hpp"
#include "optimizer/task.hpp"
#include "optimizer/work_budget.hpp"

namespace stowage {

/// Says which policies to evaluate: each objective's extreme, a Latin hypercube, and then what the surrogates
/// propose. It keeps no state, and its arguments must outlive it.
class PolicySearch {
 public:
  PolicySearch(const Model& model, const PolicySpace& space, const WorkBudget& budget, std::uint64_t seed);

  /// The objectives that a sample has, in its order.
  std::span<const Objective> varying() const { return varying_; }

  /// How many evaluations come before the surrogates' first.
  int learning() const { return static_cast<int>(first_.size()); }

  /// Up to `count` tasks that follow so many evaluations, and at least one.
  std::vector<Task> next(int evaluated, int count, std::span<const Sample> samples,
                         const Archive& archive) const;

  /// The task for evaluation number `index`.
  Task task_for(Aim aim, int index) const;

  /// Adds what any task has shown of its aim. A plan that does less than the `start` does is of no use.
  void learn(const Task& task, const TaskResult& result, const Outcome& start,
             std::vector<Sample>& samples) const;

  std::vector<Accuracy> accuracy(std::span<const Sample> samples) const;

  Point minimised(const Objectives& scores) const;

 private:
  const PolicySpace& space_;
  const WorkBudget& budget_;
  std::uint64_t seed_;
  std::vector<Objective> varying_;
  std::vector<Aim> first_;
};

}  // namespace stowage
