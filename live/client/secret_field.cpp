#include "live/client/secret_field.hpp"

#include <nlohmann/json.hpp>

namespace stowage {

SecretField::SecretField(const nlohmann::json* value, Location where)
    : value_(value != nullptr && value->is_null() ? nullptr : value), where_(std::move(where)) {}

SecretField SecretField::operator[](const std::string& key) const {
  if (value_ != nullptr && !value_->is_object()) fail("must be a mapping");
  Location inner = where_;
  inner.field += (inner.field.empty() ? "" : ".") + key;
  return {value_ != nullptr && value_->contains(key) ? &value_->at(key) : nullptr, inner};
}

std::vector<SecretField> SecretField::items() const {
  std::vector<SecretField> found;
  if (value_ == nullptr) return found;
  if (!value_->is_array()) fail("must be a list");
  for (const nlohmann::json& item : *value_) {
    Location inner = where_;
    inner.field += "[" + std::to_string(found.size()) + "]";
    found.emplace_back(&item, inner);
  }
  return found;
}

std::vector<std::string> SecretField::keys() const {
  std::vector<std::string> found;
  if (value_ == nullptr) return found;
  if (!value_->is_object()) fail("must be a mapping");
  for (const auto& member : value_->items()) found.push_back(member.key());
  return found;
}

std::string SecretField::text() const {
  if (value_ == nullptr) return {};
  if (!value_->is_string()) fail(value_->is_primitive() ? "must be text; put it in quotes" : "must be text");
  std::string found = *value_;
  if (found.find('\0') != std::string::npos) fail("holds a zero byte");
  return found;
}

std::vector<std::string> SecretField::texts() const {
  std::vector<std::string> found;
  for (const SecretField& item : items()) found.push_back(item.text());
  return found;
}

bool SecretField::flag() const {
  if (value_ == nullptr) return false;
  if (value_->is_boolean()) return *value_;
  // kubectl reads YAML 1.1.
  if (*value_ == "yes" || *value_ == "on") return true;
  if (*value_ == "no" || *value_ == "off") return false;
  fail("must be true or false");
}

}  // namespace stowage
