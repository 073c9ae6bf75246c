#pragma once

#include <compare>
#include <optional>
#include <string>

namespace stowage {

enum class TaintEffect { no_schedule, prefer_no_schedule, no_execute };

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
