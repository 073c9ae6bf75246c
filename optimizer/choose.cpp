#include "optimizer/choose.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <span>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "optimizer/choice_limits.hpp"
#include "optimizer/steady.hpp"

namespace stowage {
namespace {

struct Preset {
  std::string_view name;
  Objectives weights;
};

// Weights are in the order health, resource, residual, occupancy, utilization, loss, quality. Utilization
// mostly repeats the price, so it counts for little.
constexpr std::array<Preset, 4> presets = {{{"cheapest", {{0, 1, 0, 0, 0, 0, 0}}},
                                            {"gentlest", {{0, 0, 0, 0, 0, 1, 0}}},
                                            {default_strategy, {{1, 3, 1, 1.5, 0.5, 2, 1}}},
                                            {"safest", {{3, 0, 1, 3, 0, 0, 1}}}}};

/// How much a difference in each objective sets two lines of a menu apart.
constexpr Objectives contrast = {{0.5, 2, 0.25, 1, 0, 1.5, 0.25}};

/// The share of the weighted sum that is added to the largest term, so that a plan never wins over one that
/// dominates it.
constexpr double augmentation = 0.01;

/// Sums of equal prices differ by this share when they are taken in another order.
constexpr double rounding = 1e-12;

constexpr double infinity = std::numeric_limits<double>::infinity();

std::span<const PlanSummary> front_of(const RunSummary& run) {
  return std::span(run.plans).subspan(std::min<std::size_t>(1, run.plans.size()));
}

/// How far each plan of the front falls short of the ideal in each objective, from 0 to 1.
std::vector<Objectives> shortfalls_of(const RunSummary& run) {
  const auto front = front_of(run);
  std::vector<Objectives> shortfalls(front.size());
  if (front.empty()) return shortfalls;
  for (const Objective objective : all_objectives) {
    const auto cost = [&](const PlanSummary& plan) {
      return sense_of(objective) * plan.objectives[objective];
    };
    const auto [best, worst] = std::ranges::minmax_element(front, {}, cost);
    const double ideal = cost(*best);
    const double scale = std::max(cost(*worst) - ideal, run.resolution[objective]);
    for (std::size_t i = 0; i < front.size(); ++i) {
      const double gap = cost(front[i]) - ideal;
      shortfalls[i][objective] = gap > rounding * std::abs(ideal) ? gap / scale : 0;
    }
  }
  return shortfalls;
}

double chebyshev(const Objectives& shortfall, const Objectives& weights) {
  double largest = 0;
  double sum = 0;
  for (const Objective objective : all_objectives) {
    const double term = weights[objective] * shortfall[objective];
    largest = std::max(largest, term);
    sum += term;
  }
  return largest + augmentation * sum;
}

double unlikeness(const Objectives& a, const Objectives& b) {
  double sum = 0;
  for (const Objective objective : all_objectives) {
    const double difference = contrast[objective] * (a[objective] - b[objective]);
    sum += difference * difference;
  }
  return sum;
}

}  // namespace

std::string default_strategy_of(const Settings& settings) {
  return settings.choose.strategy.empty() ? std::string(default_strategy) : settings.choose.strategy;
}

std::vector<std::string> strategy_names(const Settings& settings) {
  std::set<std::string> names(built_in_strategies.begin(), built_in_strategies.end());
  for (const auto& [name, weights] : settings.strategies) names.insert(name);
  return {names.begin(), names.end()};
}

bool is_steady(std::string_view strategy, const Settings& settings) {
  return strategy == steady_strategy && !settings.strategies.contains(std::string(strategy));
}

std::map<std::string, Objectives> strategies_of(const Settings& settings) {
  std::map<std::string, Objectives> strategies = settings.strategies;
  for (const Preset& preset : presets) strategies.emplace(preset.name, preset.weights);
  return strategies;
}

int choose(const RunSummary& run, const Objectives& weights, std::optional<int> max_moves) {
  const auto usable = [](double weight) { return std::isfinite(weight) && weight >= 0; };
  if (!std::ranges::all_of(weights.values, usable) || weights == Objectives{}) {
    throw InputError("weights must be 0 or more, and one at least must be above 0");
  }
  const auto front = front_of(run);
  const std::vector<Objectives> shortfalls = shortfalls_of(run);
  std::vector<double> distances(front.size(), infinity);
  double least = infinity;
  for (std::size_t i = 0; i < front.size(); ++i) {
    if (!missed_limits(run, front[i], max_moves).empty()) continue;
    distances[i] = chebyshev(shortfalls[i], weights);
    least = std::min(least, distances[i]);
  }
  if (least == infinity) return 0;

  const PlanSummary* chosen = nullptr;
  for (std::size_t i = 0; i < front.size(); ++i) {
    if (distances[i] > least * (1 + 1e3 * rounding)) continue;
    if (chosen == nullptr || front[i].moves < chosen->moves) chosen = &front[i];
  }
  return chosen != nullptr ? chosen->id : 0;
}

int choose_by(const RunSummary& run, std::string_view strategy) {
  if (is_steady(strategy, run.settings)) return choose_steadily(run).id();
  const auto strategies = strategies_of(run.settings);
  if (const auto found = strategies.find(std::string(strategy)); found != strategies.end())
    return choose(run, found->second);
  const std::vector<std::string> names = strategy_names(run.settings);
  throw InputError(
      {.field = "--strategy"}, strategy,
      "is not known; " + suggest(strategy, std::vector<std::string_view>(names.begin(), names.end())));
}

std::vector<int> menu_of(const RunSummary& run, std::size_t size) {
  const std::vector<Objectives> shortfalls = shortfalls_of(run);
  if (shortfalls.empty()) return {};
  std::vector<int> menu;
  std::vector<double> to_nearest(shortfalls.size(), infinity);
  const auto take = [&](int id) {
    if (id == 0 || menu.size() == size || std::ranges::find(menu, id) != menu.end()) return;
    menu.push_back(id);
    for (std::size_t i = 0; i < shortfalls.size(); ++i) {
      to_nearest[i] = std::min(to_nearest[i], unlikeness(shortfalls[i], shortfalls.at(id - 1)));
    }
  };
  for (const Preset& preset : presets) take(choose(run, preset.weights));
  take(choose_by(run, default_strategy_of(run.settings)));
  while (menu.size() < size) {
    const auto farthest = std::ranges::max_element(to_nearest);
    if (*farthest == 0) break;
    take(static_cast<int>(farthest - to_nearest.begin()) + 1);
  }
  std::ranges::sort(menu);
  return menu;
}

}  // namespace stowage
