#include "formats/config/config.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/config/choices.hpp"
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

Binding bind_config(Settings& settings) { return bind_settings(settings, {bind::format(config_format)}); }

void read_option(const Binding& binding, const std::string& option, std::string_view text) {
  binding.read(JsonField(JsonValue{JsonValue::Kind::string, std::string(text)}, option));
}

}  // namespace

Settings read_config(const std::filesystem::path& path) {
  Source source(path);
  if (source.peek(max_config_bytes + 1).size() > max_config_bytes) {
    throw InputError({source.name()}, "is over the limit of 1 MiB for a config");
  }
  const JsonValue document = parse_config(source);
  const JsonField root(document, source.name());
  check_format(root, config_format);
  Settings settings;
  bind_config(settings).read(root);
  return settings;
}

std::string config_json(const Settings& settings) {
  Settings copy = settings;
  return json_text(bind_config(copy).write());
}

std::string config_schema() {
  return schema::document(bind::schema_of<Settings>(bind_config), "Stowage config",
                          "The file that --config takes. Every key is optional. See docs/configuration.md.");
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

}  // namespace stowage
