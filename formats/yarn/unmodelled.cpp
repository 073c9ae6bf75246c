#include "formats/yarn/unmodelled.hpp"

#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/kubernetes/examples.hpp"

namespace stowage {
namespace {

struct Feature {
  std::string_view name;
  std::string_view ending;  ///< Of its property's name.
  std::string_view usual;
};

constexpr auto features = std::to_array<Feature>({
    {"user limits", ".minimum-user-limit-percent", "100"},
    {"user limits", ".user-limit-factor", "1"},
    {"user limits", ".weight", "1"},
    {"auto-created queues", ".auto-create-child-queue.enabled", "false"},
    {"auto-created queues", ".auto-queue-creation-v2.enabled", "false"},
    {"queue mappings", ".queue-mappings", ""},
    {"queue mappings", ".mapping-rule-json", ""},
    {"queue mappings", ".mapping-rule-json-file", ""},
    {"preemption", ".disable_preemption", "false"},
    {"queue priorities", ".priority", "0"},
    {"container size limits", ".maximum-allocation", ""},
    {"container size limits", ".maximum-allocation-mb", "-1"},
    {"container size limits", ".maximum-allocation-vcores", "-1"},
});

bool is_usual(const Feature& feature, std::string_view written) {
  std::string value = lower_case(trimmed(written));
  if (value.ends_with(".0")) value.resize(value.size() - 2);
  return value.empty() || value == feature.usual;
}

}  // namespace

std::string unmodelled_warning(const YarnProperties& properties) {
  std::map<std::string_view, std::vector<std::string>> keys;
  for (const auto& [key, value] : properties.starting_with("")) {
    const std::string dotted = fmt::format(".{}", key);
    for (const Feature& feature : features) {
      if (dotted.ends_with(feature.ending) && !is_usual(feature, value)) keys[feature.name].emplace_back(key);
    }
  }
  if (keys.empty()) return {};
  std::vector<std::string> parts;
  parts.reserve(keys.size());
  for (const auto& [name, found] : keys) parts.push_back(fmt::format("{} ({})", name, examples(found)));
  return fmt::format("{} sets what is not modelled, so YARN may place work otherwise: {}.", properties.file(),
                     fmt::join(parts, "; "));
}

}  // namespace stowage
