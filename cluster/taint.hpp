#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace stowage {

enum class TaintEffect { no_schedule, prefer_no_schedule, no_execute };

inline constexpr std::array<std::string_view, 3> taint_effect_names = {"NoSchedule", "PreferNoSchedule",
                                                                       "NoExecute"};

constexpr std::string_view name_of(TaintEffect effect) {
  return taint_effect_names[static_cast<std::size_t>(effect)];
}

struct Taint {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::no_schedule;

  auto operator<=>(const Taint&) const = default;
};

struct Toleration {
  std::string key;                    ///< Empty matches every key.
  std::optional<std::string> value;   ///< None matches every value: the operator Exists.
  std::optional<TaintEffect> effect;  ///< None matches every effect.

  bool covers(const Taint& taint) const {
    return (key.empty() || key == taint.key) && (!value || *value == taint.value) &&
           (!effect || *effect == taint.effect);
  }
  auto operator<=>(const Toleration&) const = default;
};

}  // namespace stowage
