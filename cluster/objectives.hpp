#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace stowage {

enum class Objective { health, resource, residual, occupancy, utilization, loss, quality };

inline constexpr std::size_t objective_count = 7;

inline constexpr std::array<Objective, objective_count> all_objectives = {
    Objective::health,      Objective::resource, Objective::residual, Objective::occupancy,
    Objective::utilization, Objective::loss,     Objective::quality};

inline constexpr std::array<std::string_view, objective_count> objective_names = {
    "health", "resource", "residual", "occupancy", "utilization", "loss", "quality"};

constexpr std::string_view name_of(Objective objective) {
  return objective_names[static_cast<std::size_t>(objective)];
}

/// 1 for an objective that is best when low, and -1 for one that is best when high.
constexpr double sense_of(Objective objective) {
  const bool best_high = objective == Objective::health || objective == Objective::utilization ||
                         objective == Objective::quality;
  return best_high ? -1 : 1;
}

/// A number for each objective: scores, weights or resolutions.
struct Objectives {
  std::array<double, objective_count> values{};

  double& operator[](Objective objective) { return values[static_cast<std::size_t>(objective)]; }
  double operator[](Objective objective) const { return values[static_cast<std::size_t>(objective)]; }
  bool operator==(const Objectives&) const = default;
};

}  // namespace stowage
