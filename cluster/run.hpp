#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/bill.hpp"
#include "cluster/plan.hpp"

namespace stowage {

/// One line of a run's menu.
struct PlanSummary {
  int id = 0;     ///< 0 is "do nothing". The front follows from 1, cheapest first.
  int nodes = 0;  ///< Kept.
  int moves = 0;  ///< Not counting Pending pods being placed.
  int waves = 0;
  int left_pending = 0;
  int left_on_fatal_nodes = 0;
  Objectives objectives;
  std::optional<Exposure> exposure;  ///< None in a run of release 0.1.
  std::optional<int> least_moves;    ///< No plan at this price or less moves fewer pods.
  std::optional<Purchase> purchase;  ///< None when it adds no node.

  bool operator==(const PlanSummary&) const = default;
};

/// A plan as its difference from the snapshot. Numbers are positions in the snapshot's pods and nodes.
/// Those of new nodes go on from the snapshot's last: see `Roster::new_nodes`.
struct PlanSteps {
  struct Step {
    std::int32_t pod = 0;
    std::int32_t to = 0;
    bool start_first = false;

    bool operator==(const Step&) const = default;
  };

  struct NewNode {
    std::int32_t node = 0;
    std::int32_t wave = 1;  ///< From 1.

    bool operator==(const NewNode&) const = default;
  };

  std::vector<std::int32_t> cleanup;
  std::vector<std::vector<Step>> waves;
  std::vector<std::int32_t> release;
  std::vector<std::int32_t> left_pending;
  std::vector<std::int32_t> left_on_fatal_nodes;
  std::vector<std::int32_t> under_floor;
  std::vector<std::int32_t> outages;  ///< One pod of each workload that goes down.
  std::vector<NewNode> provision;

  bool operator==(const PlanSteps&) const = default;
};

/// The names that the numbers in PlanSteps stand for.
struct Roster {
  struct Entry {
    std::string name;
    std::string uid;
    std::string workload;
    std::int32_t node = -1;  ///< In the snapshot. -1 when it has none.
    bool terminating = false;
    std::string family;  ///< Its Deployment or Rollout. Empty when it has none.

    bool operator==(const Entry&) const = default;
  };

  std::vector<std::string> nodes;
  std::vector<Entry> pods;

  /// Those that some plan adds, sorted by name. Their names end `nodes`, and their waves say nothing.
  std::vector<Provision> new_nodes;

  bool operator==(const Roster&) const = default;
};

/// How well a surrogate predicted evaluations that it had not seen.
struct SurrogateAccuracy {
  Objective objective = Objective::health;
  double correlation = 0;
  double rmse = 0;  ///< In the objective's units.

  bool operator==(const SurrogateAccuracy&) const = default;
};

/// What a greedy method reaches on the same snapshot, under the same rules.
struct Baseline {
  std::string name;
  PlanSummary result;

  bool operator==(const Baseline&) const = default;
};

/// All of a run but its plans' steps. It holds no clock time, so equal runs give equal bytes.
struct RunSummary {
  enum class Stop { finished, time_limit, interrupted };

  struct Progress {
    int evaluations = 0;
    double hypervolume = 0;  ///< Of the front at that point, as a share of a box fixed for the run.

    bool operator==(const Progress&) const = default;
  };

  Settings settings;
  std::string fingerprint;
  Stop stop = Stop::finished;
  int evaluations = 0;
  bool relative_prices = false;  ///< No node had a price of its own.

  std::vector<PlanSummary> plans;   ///< By id.
  Objectives resolution;            ///< As used.
  std::vector<Objective> constant;  ///< Those that cannot vary on this snapshot.
  std::vector<SurrogateAccuracy> accuracy;
  std::vector<Progress> history;
  std::optional<double> price_bound;  ///< No plan that does its duties as well as the front's is cheaper.
  std::vector<Baseline> baselines;
  std::vector<Blocker> blockers;
  std::vector<std::string> excused;         ///< Pods that `Settings::survive` cannot protect today either.
  std::optional<SteadyBasis> steady_basis;  ///< None in a run of release 0.1.

  // The command adds these.
  std::optional<SizingWorth> sizing;  ///< For a what-if.
  std::optional<Bill> bill;

  bool operator==(const RunSummary&) const = default;
};

/// The result of optimizing a snapshot. Every plan in it has passed the verifier.
struct Run {
  RunSummary summary;
  Roster roster;
  std::vector<PlanSteps> steps;  ///< By id.

  bool operator==(const Run&) const = default;
};

template <>
inline constexpr auto first_members<PlanSummary> =
    std::tuple(&PlanSummary::id, &PlanSummary::nodes, &PlanSummary::moves, &PlanSummary::waves,
               &PlanSummary::left_pending, &PlanSummary::left_on_fatal_nodes, &PlanSummary::objectives);

template <>
inline constexpr auto first_members<PlanSteps::Step> =
    std::tuple(&PlanSteps::Step::pod, &PlanSteps::Step::to);

template <>
inline constexpr auto first_members<PlanSteps> =
    std::tuple(&PlanSteps::cleanup, &PlanSteps::waves, &PlanSteps::release, &PlanSteps::left_pending,
               &PlanSteps::left_on_fatal_nodes, &PlanSteps::under_floor);

template <>
inline constexpr auto first_members<Roster> = std::tuple(&Roster::nodes, &Roster::pods);

template <>
inline constexpr auto first_members<Roster::Entry> =
    std::tuple(&Roster::Entry::name, &Roster::Entry::uid, &Roster::Entry::workload, &Roster::Entry::node,
               &Roster::Entry::terminating);

/// Plan `id` of a run, in names, given its steps.
Plan named_plan(const RunSummary& summary, const Roster& roster, int id, const PlanSteps& steps);

}  // namespace stowage
