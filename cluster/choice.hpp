#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/objectives.hpp"

// The settings by which one plan of a run is chosen. docs/choosing.md describes each field.

namespace stowage {

/// The strategy that weighs plans at `SteadyRates`, and not by the front's range.
inline constexpr std::string_view steady_strategy = "steady";

/// The strategies that need no config.
inline constexpr std::array<std::string_view, 5> built_in_strategies = {"balanced", "cheapest", "gentlest",
                                                                        "safest", steady_strategy};

/// The worst value that a chosen plan may have of an objective: the most of one that is best when low, and
/// the least of one that is best when high.
struct ChoiceLimit {
  /// What the limit is, given today's value t.
  enum class Kind {
    outright,    ///< amount
    from_today,  ///< t + amount
    share,       ///< t + amount · |t|
    none,        ///< There is none. It lifts a limit that was given earlier.
  };

  Kind kind = Kind::from_today;
  double amount = 0;

  bool operator==(const ChoiceLimit&) const = default;
};

/// Which plans may be chosen.
struct ChoiceLimits {
  std::map<Objective, ChoiceLimit> objectives;
  ChoiceLimit moves{ChoiceLimit::Kind::none};  ///< Today's value is 0.

  bool operator==(const ChoiceLimits&) const = default;
};

/// What each thing is worth, in the unit of the nodes' prices. One that is not set is a fixed multiple of
/// `SteadyBasis::pod_price`.
struct SteadyRates {
  std::optional<double> move;         ///< A move, whatever its loss.
  std::optional<double> loss;         ///< A unit of loss.
  std::optional<double> occupancy;    ///< A unit of hot spots.
  std::optional<double> health;       ///< A pod on a node that is sure to fail.
  std::optional<double> quality;      ///< An unmet wish.
  std::optional<double> residual;     ///< A pod left Terminating.
  std::optional<double> utilization;  ///< A percentage point.

  /// What a plan must gain over just doing the duties, as a share of the price after those.
  std::optional<double> margin;

  bool operator==(const SteadyRates&) const = default;
};

struct ChoiceSettings {
  std::string strategy;  ///< For when none is named. Empty means balanced.
  ChoiceLimits limits;
  SteadyRates steady;

  bool operator==(const ChoiceSettings&) const = default;
};

/// What the steady strategy needs to know of a snapshot, besides the plans' scores.
struct SteadyBasis {
  /// The mean pod's load at the best price for capacity that any node offers. It does not depend on where the
  /// pods are.
  double pod_price = 0;

  int pods = 0;            ///< Those that need a node, Pending ones included.
  double wishes = 0;       ///< Of which quality is the share met.
  int terminating = 0;     ///< Of which residual is a percentage, and 1 at least.
  bool floor_due = false;  ///< Every plan of the front keeps fewer nodes under the floor than today.

  bool operator==(const SteadyBasis&) const = default;
};

}  // namespace stowage
