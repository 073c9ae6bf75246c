#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cluster/input_error.hpp"

namespace stowage {

/// A place in a document that holds credentials. Unlike other readers', its errors never quote a value, since
/// a slip can put a secret in any field. What is absent or null reads as empty. The document must outlive it.
class SecretField {
 public:
  SecretField(const nlohmann::json* value, Location where);

  explicit operator bool() const { return value_ != nullptr; }
  const nlohmann::json& value() const { return *value_; }
  const Location& where() const { return where_; }

  SecretField operator[](const std::string& key) const;
  std::vector<SecretField> items() const;
  std::vector<std::string> keys() const;
  std::string text() const;
  std::vector<std::string> texts() const;
  bool flag() const;

  [[noreturn]] void fail(std::string_view problem) const { throw InputError(where_, problem); }

 private:
  const nlohmann::json* value_;
  Location where_;
};

}  // namespace stowage
