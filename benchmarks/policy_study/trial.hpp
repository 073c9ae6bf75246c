#pragma once

#include <span>
#include <vector>

#include "optimizer/archive.hpp"
#include "optimizer/policy_search.hpp"
#include "optimizer/reference_box.hpp"
#include "optimizer/schedule.hpp"

namespace stowage::study {

/// What every method shares: the product's planner, policies, schedule and reference box for one problem.
struct Testbed {
  /// The model must outlive the testbed. Its settings give the evaluations and the effort.
  explicit Testbed(const Model& of);

  const Model& model;
  Schedule schedule;
  Objectives today;
  Outcome start;  ///< The plan that only does the duties.
  Planner planner;
  PolicySpace space;
  ReferenceBox reference_box;
};

/// One method's spending of the evaluations under one seed.
class Trial {
 public:
  Trial(const Testbed& testbed, std::uint64_t seed);

  const Testbed& testbed() const { return testbed_; }
  std::uint64_t seed() const { return seed_; }
  std::size_t objective_count() const { return policies_.varying().size(); }
  int evaluated() const { return static_cast<int>(steps_.size()); }
  int left() const { return testbed_.schedule.budget().evaluations - evaluated(); }

  /// Evaluates the policies exactly and in parallel, as many as are `left`. The nth evaluation of a seed has
  /// the same work and the same luck under every method. Returns a sample for each.
  std::vector<Sample> evaluate(std::span<const Point> policies);

  /// Evaluates the batch that the product would choose.
  void evaluate_next_batch();

  /// Runs the product's first rounds of Pareto local search on the front so far.
  void search_locally(int rounds);

  /// Of the starting plan and the plans of the first so many evaluations.
  double hypervolume_after(int evaluations) const;

  /// From the start until the batch of that evaluation had ended.
  double seconds_after(int evaluations) const {
    return evaluations == 0 ? 0 : steps_[evaluations - 1].seconds;
  }

  /// Of every plan found, by local search too.
  double hypervolume() const { return testbed_.reference_box.hypervolume(found_); }

 private:
  /// Where the trial stood after one evaluation.
  struct Step {
    std::size_t plans = 0;
    double seconds = 0;
  };

  std::vector<Sample> run(std::span<const Task> tasks);

  /// A plan counts only if it does the duties.
  void keep(Outcome plan);

  const Testbed& testbed_;
  std::uint64_t seed_;
  PolicySearch policies_;
  Clock::time_point start_ = Clock::now();
  std::vector<Step> steps_;
  std::vector<Sample> samples_;
  std::vector<Objectives> found_;
  Archive archive_;
};

}  // namespace stowage::study
