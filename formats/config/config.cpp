#include "formats/config/config.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "cluster/profile.hpp"
#include "formats/config/choice_binding.hpp"
#include "formats/config/choices.hpp"
#include "formats/config/config_file.hpp"
#include "formats/config/settings_binding.hpp"
#include "formats/input/source.hpp"
#include "formats/schemas.hpp"
#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {
namespace {

constexpr std::size_t max_config_bytes = std::size_t{1} << 20;

JsonValue parse_yaml(Source& source) {
  const std::vector<std::string> documents = yaml_documents_as_json(source);
  if (documents.size() > 1) {
    throw InputError({source.name()},
                     fmt::format("holds {} YAML documents, but a config is one", documents.size()));
  }
  return documents.empty() ? JsonValue{} : parse_json(documents[0], source.name());
}

JsonValue parse_config(Source& source) {
  const std::string_view text = trimmed(source.peek(max_config_bytes));
  if (!text.starts_with('{') && !text.starts_with('/')) return parse_yaml(source);
  // Braces may also be YAML's flow style, which takes bare keys and trailing commas.
  try {
    return parse_json(text, source.name());
  } catch (const InputError& json_error) {
    try {
      return parse_yaml(source);
    } catch (const InputError&) {
      throw json_error;
    }
  }
}

/// Settings keep what a profile has set, and not its name, so that is never written.
Binding bind_config(Settings& settings, Profile& profile) {
  return bind_settings(settings, {bind::format(config_format),
                                  bind::Member("profile", bind::choice(profile, profile_names),
                                               "A named set of settings, which the other keys override.")
                                      .written_if(false)});
}

void read_option(const Binding& binding, const std::string& option, std::string_view text) {
  binding.read(JsonField(JsonValue{JsonValue::Kind::string, std::string(text)}, option));
}

}  // namespace

Settings with_profile(Settings settings, Profile profile, const Traits& traits) {
  if (profile == Profile::none) return settings;
  return with_production_profile(std::move(settings), traits);
}

ConfigFile::ConfigFile(const std::filesystem::path& path) {
  Source source(path);
  name_ = source.name();
  if (source.peek(max_config_bytes + 1).size() > max_config_bytes) {
    throw InputError({name_}, "is over the limit of 1 MiB for a config");
  }
  document_ = parse_config(source);
  const JsonField root(document_, name_);
  check_format(root, config_format);
  Settings checked;
  bind_config(checked, profile_).read(root);
}

Settings ConfigFile::settings(const Traits& traits, std::optional<Profile> instead) const {
  Profile profile = instead.value_or(profile_);
  Settings result = with_profile({}, profile, traits);
  bind_config(result, profile).read(JsonField(document_, name_));
  return result;
}

ChoiceSettings ConfigFile::choice_over(ChoiceSettings earlier) const {
  Settings result = with_profile({.choose = std::move(earlier)}, profile_, {});
  Profile profile = profile_;
  bind_config(result, profile).read(JsonField(document_, name_));
  return result.choose;
}

Settings read_config(const std::filesystem::path& path) {
  return ConfigFile(path).settings(traits_of({.source = Snapshot::Source::kubernetes}));
}

std::string config_json(const Settings& settings) {
  Settings copy = settings;
  Profile none = Profile::none;
  return json_text(bind_config(copy, none).write());
}

std::string config_schema() {
  Settings defaults;
  Profile none = Profile::none;
  return schema::document(bind_config(defaults, none).schema, "Stowage config",
                          "The file that --config takes. Every key is optional. See docs/configuration.md.");
}

Profile parse_profile(std::string_view text) {
  Profile profile = Profile::none;
  read_option(bind::choice(profile, profile_names), "--profile", text);
  return profile;
}

Survive parse_survive(std::string_view text) {
  Survive survive = Survive::none;
  read_option(bind::choice(survive, survive_names), "--survive", text);
  return survive;
}

Allowances parse_allowances(std::string_view text) {
  Allowances allowances;
  read_option(bind_allowances(allowances), "--allow", text);
  return allowances;
}

Objectives parse_weights(std::string_view text) {
  Objectives weights;
  read_option(bind_strategy(weights), "--weights", text);
  return weights;
}

ChoiceLimits parse_limits(std::string_view text, ChoiceLimits earlier) {
  if (list_items(text, ",;").empty())
    throw InputError({.field = "--limit"}, text, "names no limit; give one such as occupancy=today");
  read_option(bind_choice_limits(earlier), "--limit", text);
  return earlier;
}

}  // namespace stowage
