#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/settings.hpp"

namespace stowage {

inline constexpr std::string_view health_model_format = "stowage.health-model/1";

/// docs/health.md describes the file.
struct HealthModelFile {
  /// How the model came about. Nothing is computed from it.
  struct Origin {
    std::string label;
    int rows = 0;
    int failures = 0;
    double l2 = 0;
    std::optional<double> held_out_auc;
    bool near_chance = false;

    bool operator==(const Origin&) const = default;
  };

  HealthModel model;
  Origin origin;

  bool operator==(const HealthModelFile&) const = default;
};

/// Throws InputError when the file is malformed, newer, or a model of anything but failure.
HealthModelFile read_health_model(const std::filesystem::path& path);

std::string health_model_json(HealthModelFile contents);

}  // namespace stowage
