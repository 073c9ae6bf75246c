#pragma once

#include <memory>
#include <optional>

#include "optimizer/archive.hpp"
#include "optimizer/checkpoint.hpp"
#include "optimizer/earlier_run.hpp"
#include "optimizer/optimize.hpp"
#include "optimizer/policy_search.hpp"
#include "optimizer/reference_box.hpp"
#include "optimizer/schedule.hpp"
#include "optimizer/workers.hpp"

namespace stowage {

/// The stages of one run: the cheapest plan and the baselines, and then batches of policies between rounds of
/// Pareto local search. docs/search.md describes them.
class FrontSearch {
 public:
  /// `known` is a checkpoint of this problem, or holds only its fingerprints and its `start`, and
  /// perhaps a front to build on. `catalog` gives the bounds of a model that has absent nodes, and must
  /// outlive the search.
  FrontSearch(const Model& model, Checkpoint known, const RunControl& control, Workers& workers,
              const Relaxation* catalog = nullptr);

  /// Goes on until the schedule ends or the run is stopped.
  void run();

  /// The front, and what is known of the search.
  Run result() const;

  const std::vector<Outcome>& front() const { return archive_.plans(); }
  int evaluations() const { return known_.evaluations_before + known_.evaluations; }

 private:
  /// What takes long to work out before the first batch.
  struct Ground {
    Ground(const Model& model, const PlanSteps& start, const RunControl& control);

    std::unique_ptr<const Planner> planner;
    Outcome today;
    double exposure_seconds = 0;  ///< For one plan.
  };

  // Each of these does one batch, and returns whether the run may go on.
  bool open();
  bool evaluate_policies(int count);
  bool search_locally(std::optional<int> closing);

  bool should_only_mend() const;
  std::optional<std::vector<TaskResult>> do_batch(std::span<Task> tasks);
  int absorb(std::span<const Task> tasks, std::vector<TaskResult> results);
  bool end_batch(std::string_view stage);
  void save();
  bool stopped() const { return control_.stop != nullptr && control_.stop->load(); }

  const Model& model_;
  const RunControl& control_;
  Workers& workers_;
  Checkpoint known_;  ///< Its front is in the archive.
  Schedule schedule_;
  Ground ground_;
  const Planner& planner_;
  const Relaxation& bounds_;
  PolicySpace space_;
  ReferenceBox box_;
  PolicySearch policies_;
  Archive archive_;
  std::optional<EarlierRun> earlier_;
  Clock::time_point next_save_;
  int rounds_in_vain_ = 0;
  bool only_mends_ = false;
  bool completed_ = false;
};

}  // namespace stowage
