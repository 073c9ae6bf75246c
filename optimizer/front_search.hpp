#pragma once

#include <optional>

#include "optimizer/archive.hpp"
#include "optimizer/checkpoint.hpp"
#include "optimizer/optimize.hpp"
#include "optimizer/policy.hpp"
#include "optimizer/schedule.hpp"
#include "optimizer/workers.hpp"

namespace stowage {

/// The stages of one run: the extremes and a Latin hypercube, batches proposed on surrogates, and Pareto
/// local search. docs/search.md describes them.
class FrontSearch {
 public:
  /// `known` is a checkpoint of this problem, or holds only its fingerprints and its `start`.
  FrontSearch(const Model& model, Checkpoint known, const RunControl& control, Workers& workers);

  /// Goes on until the schedule ends or the run is stopped.
  void run();

  /// The front, and what is known of the search.
  Run result() const;

 private:
  bool run_baselines();
  bool evaluate_extremes();
  bool evaluate_policies();
  void search_locally();
  std::optional<std::vector<TaskResult>> do_batch(std::span<const Task> tasks);
  int absorb(std::vector<TaskResult> results);
  void end_batch(std::string_view stage);
  void save();
  Point minimised(const Objectives& scores) const;
  double hypervolume_of_front() const;
  bool stopped() const { return control_.stop != nullptr && control_.stop->load(); }
  std::uint64_t seed(std::uint64_t stage, std::uint64_t index) const;

  const Model& model_;
  const RunControl& control_;
  Workers& workers_;
  Checkpoint known_;  ///< Its front is in the archive.
  Schedule schedule_;
  Outcome today_;
  Planner planner_;
  PolicySpace space_;
  Archive archive_;
  std::vector<Objective> varying_;
  Clock::time_point next_save_;
  double exposure_seconds_ = 0;  ///< For one plan.
};

}  // namespace stowage
