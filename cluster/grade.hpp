#pragma once

#include <array>
#include <string_view>

namespace stowage {

enum class Grade { healthy, warning, fatal };

constexpr std::string_view name_of(Grade grade) {
  return std::array<std::string_view, 3>{"healthy", "warning", "fatal"}[static_cast<int>(grade)];
}

struct NodeHealth {
  double probability = 1;  ///< Of staying normal.
  Grade grade = Grade::healthy;
};

}  // namespace stowage
