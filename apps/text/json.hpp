#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cluster/objectives.hpp"
#include "cluster/resources.hpp"
#include "cluster/run.hpp"
#include "formats/document/value.hpp"

namespace stowage {

/// Builds what `--json` prints: `Json::object({{"nodes", 3}, {"grade", "healthy"}}).text()`.
class Json {
 public:
  /// Null.
  Json() = default;
  Json(int number);
  Json(double number);  ///< Null unless it is finite.
  Json(std::same_as<bool> auto flag) : value_{JsonValue::Kind::boolean, flag ? "true" : "false"} {}
  Json(const std::convertible_to<std::string_view> auto& text)
      : value_{JsonValue::Kind::string, std::string(text)} {}
  Json(const Objectives& objectives);
  explicit Json(const Stranding& worst);
  explicit Json(const std::optional<Exposure>& exposure);
  explicit Json(const PlanSummary& plan);
  explicit Json(const Resources& amounts);  ///< In GiB and whole units.

  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});

  /// `describe` turns an item into anything that makes a Json.
  static Json list(const auto& items, auto describe) {
    Json result;
    result.value_.kind = JsonValue::Kind::list;
    for (const auto& item : items) result.value_.items.push_back(Json(describe(item)).value_);
    return result;
  }

  static Json list(const std::vector<std::string>& texts) { return list(texts, std::identity()); }

  static Json null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

  /// Adds a member to an object.
  void add(std::string_view key, Json member);

  std::string text() const { return json_text(value_); }

 private:
  JsonValue value_;
};

}  // namespace stowage
