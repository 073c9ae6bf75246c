#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/catalog.hpp"
#include "cluster/choice.hpp"
#include "cluster/grown.hpp"
#include "cluster/guard_rails.hpp"
#include "cluster/hold.hpp"
#include "cluster/node.hpp"
#include "cluster/objectives.hpp"
#include "cluster/queues.hpp"
#include "cluster/resources.hpp"
#include "cluster/what_if.hpp"

namespace stowage {

/// A value for each kind of resource that settings can name.
template <typename Value>
struct PerResource {
  Value cpu{};
  Value memory{};
  Value storage{};
  Value gpu{};

  /// The value for `kind`, or `otherwise` for a resource of no known kind.
  Value of(ResourceKind kind, Value otherwise) const {
    if (kind == ResourceKind::cpu) return cpu;
    if (kind == ResourceKind::memory) return memory;
    if (kind == ResourceKind::storage) return storage;
    return kind == ResourceKind::gpu ? gpu : otherwise;
  }
  bool operator==(const PerResource&) const = default;
};

/// What `--allow` grants.
struct Allowances {
  std::set<Hold> holds;      ///< Only those that can be lifted.
  bool cleanup = false;      ///< Plans may clear stuck Terminating pods.
  bool start_first = false;  ///< A move may start the new pod before it stops the old one.

  bool operator==(const Allowances&) const = default;
};

template <>
inline constexpr auto first_members<Allowances> = std::tuple(&Allowances::holds, &Allowances::cleanup);

/// Shares are fractions: 0.8 is 80%.
struct Limits {
  PerResource<double> ceiling{1, 1, 1, 1};     ///< The most load on a node in any period, of allocatable.
  PerResource<double> overcommit{1, 1, 1, 1};  ///< The most requests on a node. CSV clusters only.
  double floor = 0;    ///< A node whose busiest resource stays under this share is released where possible.
  double reserve = 0;  ///< The kept nodes supply this share of total demand beyond it.
  double terminating_share = 0.5;    ///< A node of which Terminating pods hold more takes no pod.
  double slow_start_seconds = 0;     ///< A pod that took longer to start is held. 0 holds none.
  double stuck_after_seconds = 300;  ///< A Terminating pod is stuck this long after its grace period.

  bool operator==(const Limits&) const = default;
};

/// A node's load above `knee` costs a·x + b·x², where x = load / capacity - knee.
struct HotSpot {
  double knee = 0.7;
  double a = 1;
  double b = 4;

  bool operator==(const HotSpot&) const = default;
};

/// What one move costs.
struct LossRates {
  double fixed = 1;
  double per_memory_gib = 0.01;
  double per_storage_gib = 0.002;
  double per_start_up_second = 0.002;
  double cross_zone_factor = 1.5;
  double start_first_factor = 0.5;  ///< For a move in which nothing goes down.

  bool operator==(const LossRates&) const = default;
};

template <>
inline constexpr auto first_members<LossRates> =
    std::tuple(&LossRates::fixed, &LossRates::per_memory_gib, &LossRates::per_storage_gib,
               &LossRates::per_start_up_second, &LossRates::cross_zone_factor);

/// A logistic model of a node's failure: its log-odds are intercept + the sum of weight · signal.
struct HealthModel {
  struct Term {
    std::string signal;
    double weight = 0;
    bool log1p = false;  ///< The signal enters as log(1 + signal).

    /// Stands in where a node lacks the signal. Without it, that is an error.
    std::optional<double> typical;

    bool operator==(const Term&) const = default;
  };

  /// The signals that every snapshot gives.
  static constexpr std::array<std::string_view, 4> built_in = {"not_ready", "problems", "restarts",
                                                               "stuck_pods"};
  static constexpr double max_weight = 1e6;   ///< In magnitude. The intercept's too.
  static constexpr double max_signal = 1e30;  ///< In magnitude.

  double intercept = -5;
  std::vector<Term> terms = {
      {"not_ready", 8}, {"problems", 3}, {"restarts", 0.6, true}, {"stuck_pods", 1.2, true}};

  bool operator==(const HealthModel&) const = default;
};

struct HealthSettings {
  HealthModel model;  ///< The default is a prior, fitted to nothing.
  double warning_below = 0.9;
  double fatal_below = 0.5;
  double cluster_fatal_share = 1.0 / 3;  ///< A cluster is fatal when this share of its nodes is.

  /// What alerts' severity labels mean, in lower case, over the usual meanings. None leaves an alert out.
  std::map<std::string, std::optional<Severity>> severities;
  std::vector<std::string> ignored_alerts;  ///< By name, beside those that always fire.

  bool operator==(const HealthSettings&) const = default;
};

struct SearchSettings {
  std::uint64_t seed = 1;
  int evaluations = 0;  ///< Policies to evaluate exactly. 0 chooses by the cluster's size.
  double effort = 1;    ///< Scales the work spent on each plan.
  int front_size = 200;

  /// What one unit of each objective is worth to the operator, all in one currency. When any is set, much of
  /// the local search goes to the plan with the best sum.
  Objectives focus;

  bool operator==(const SearchSettings&) const = default;
};

/// How measured usage becomes a forecast.
struct ForecastSettings {
  int periods = 24;
  double period_seconds = 3600;  ///< A whole number.
  double quantile = 0.95;
  bool from_usage = false;  ///< The loads are meant to come from usage, so it is a fault if there is none.

  std::int64_t period() const { return static_cast<std::int64_t>(period_seconds); }
  bool operator==(const ForecastSettings&) const = default;
};

/// Everything that decides a run's result, besides the snapshot. docs/configuration.md describes each field.
struct Settings {
  Allowances allow;
  Limits limits;
  PerResource<double> prices{1, 0.125, 0, 30};  ///< A core, a GiB or a GPU, for nodes without a price.
  PerResource<HotSpot> occupancy{{}, {}, {0.85, 1, 4}, {1, 0, 0}};
  PerResource<double> utilization{1, 1, 0, 1};  ///< Weights of the mean.
  LossRates loss;
  HealthSettings health;
  Objectives resolution;  ///< Differences below these do not count. 0 chooses by the snapshot.
  std::map<std::string, Objectives> strategies;  ///< Named weights for `choose`, beside the presets.
  SearchSettings search;
  double price_per_node = 0;  ///< Added to what `prices` gives a node.
  ForecastSettings forecast;
  PartitionSettings partitions;
  std::vector<Queue> queues;    ///< Those under the root. With none, no work is limited by a queue.
  std::string own_queue_label;  ///< A further pod label that names a queue, such as Kueue's or YuniKorn's.

  /// Further controllers that replace an evicted pod with an equal one, each as "group/Kind".
  std::vector<std::string> controllers;
  std::vector<std::string> schedulers;  ///< Further names under which the stock scheduler runs.

  Survive survive = Survive::none;
  Growth growth;
  std::vector<PodScope> hold;  ///< These pods stay, whatever else allows them to move.
  std::vector<Lift> lift;
  std::vector<LeastNodes> least_nodes;
  WaveLimits waves;
  bool live_migration = false;  ///< A move stops nothing, as when a VM migrates. CSV clusters only.
  ChoiceSettings choose;
  ProvisionSettings provision;

  /// The sizes that the snapshot was given in place of its own. A plan that has any is valid only on a
  /// cluster that has them.
  std::vector<AssumedSize> what_if;

  bool operator==(const Settings&) const = default;
};

}  // namespace stowage
