#include "formats/yarn/properties.hpp"

#include <set>

#include <fmt/format.h>

#include "base/text.hpp"

namespace stowage {
namespace {

/// Hadoop's own limit.
constexpr int max_references = 20;

std::string full_name(std::string_view key) { return fmt::format("{}{}", capacity_prefix, key); }

/// In the order written. Configurations may nest.
void gather(const JsonField& configuration, std::vector<JsonField>& properties) {
  if (!configuration.is(JsonValue::Kind::object)) return;
  for (const JsonField& member : configuration.members()) {
    if (member.key() == "configuration") {
      gather(member, properties);
    } else if (member.key() == "property" && member.is(JsonValue::Kind::list)) {
      std::ranges::copy(member.items(), std::back_inserter(properties));
    } else if (member.key() == "property") {
      properties.push_back(member);
    }
  }
}

}  // namespace

YarnProperties::YarnProperties(const YarnDocument& document) : file_(document.file) {
  std::vector<JsonField> properties;
  gather(document.root(), properties);
  std::set<std::string> finals;
  for (const JsonField& property : properties) {
    const auto given = optional_under(property, "value");
    if (!given) continue;
    const std::string name(trimmed(required_under(property, "name").text()));
    if (finals.contains(name)) continue;
    values_[name] = given->text();
    const auto is_final = optional_under(property, "final");
    if (is_final && is_final->text() == "true") finals.insert(name);
  }
  live_ = document.json || values_.contains("yarn.webservice.mutation-api.version");
}

Location YarnProperties::location(std::string_view key) const { return {file_, full_name(key)}; }

std::optional<std::string> YarnProperties::value(std::string_view key) const {
  const auto found = values_.find(full_name(key));
  if (found == values_.end()) return std::nullopt;
  std::string expanded = found->second;
  for (int done = 0;; ++done) {
    const std::size_t close = expanded.find('}', expanded.find("${"));
    if (close == std::string::npos) return expanded;
    if (done == max_references) {
      throw InputError(location(key), found->second,
                       fmt::format("refers to itself, or takes over {} references", max_references));
    }
    const std::size_t open = expanded.rfind("${", close);
    const std::string name = expanded.substr(open + 2, close - open - 2);
    const auto target = values_.find(name);
    if (target == values_.end())
      throw InputError(location(key), name, "is referred to, but is not a property of this file");
    expanded.replace(open, close + 1 - open, target->second);
  }
}

std::string YarnProperties::text(std::string_view key) const {
  return std::string(trimmed(value(key).value_or("")));
}

std::vector<std::pair<std::string_view, std::string_view>> YarnProperties::starting_with(
    std::string_view start) const {
  const std::string prefix = full_name(start);
  std::vector<std::pair<std::string_view, std::string_view>> found;
  for (auto at = values_.lower_bound(prefix); at != values_.end() && at->first.starts_with(prefix); ++at)
    found.emplace_back(std::string_view(at->first).substr(capacity_prefix.size()), at->second);
  return found;
}

}  // namespace stowage
