#pragma once

#include <span>
#include <vector>

#include "optimizer/archive.hpp"
#include "optimizer/policy.hpp"
#include "optimizer/reference_box.hpp"
#include "optimizer/schedule.hpp"

namespace stowage::study {

/// What every method shares: the product's planner, policies, schedule and reference_box for one problem.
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
  std::vector<Objective> varying;
};

/// One method's spending of the evaluations under one seed.
class Trial {
 public:
  Trial(const Testbed& testbed, std::uint64_t seed);

  const Testbed& testbed() const { return testbed_; }
  std::uint64_t seed() const { return seed_; }
  const std::vector<Sample>& samples() const { return samples_; }
  int left() const { return testbed_.schedule.budget().evaluations - static_cast<int>(samples_.size()); }

  /// Evaluates the policies exactly and in parallel, as many as are `left`. The nth evaluation of a seed has
  /// the same work and the same luck under every method.
  void evaluate(std::span<const Point> policies);

  /// Runs the product's first rounds of Pareto local search on the front so far.
  void search_locally(int rounds);

  /// Of the starting plan and the plans of the first so many evaluations.
  double hypervolume_after(int evaluations) const;

  /// Of every plan found, by local search too.
  double hypervolume() const { return testbed_.reference_box.hypervolume(found_); }

 private:
  /// Whether the plan does the duties, and so counts.
  bool keep(Outcome plan);

  const Testbed& testbed_;
  std::uint64_t seed_;
  std::vector<Sample> samples_;
  std::vector<Objectives> found_;
  Archive archive_;
};

}  // namespace stowage::study
