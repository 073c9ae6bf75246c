#include "live/client/secret_yaml.hpp"

#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"
#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {
namespace {

/// The parser's own message may quote the text, so only its line is kept, or the limit that was passed.
[[noreturn]] void fail_to_parse(const std::string& file, std::string_view message) {
  if (message.find(" the limit of ") != std::string_view::npos && message.find('"') == std::string_view::npos)
    throw InputError(std::string(message));
  const std::string lead = file + ": line ";
  std::string line;
  if (message.starts_with(lead)) {
    message.remove_prefix(lead.size());
    line = "line " + std::string(message.substr(0, message.find_first_not_of("0123456789")));
  }
  throw InputError({file, line}, "is malformed YAML, or repeats a key");
}

}  // namespace

std::vector<nlohmann::json> read_secret_yaml(const std::filesystem::path& file) {
  Source source(file, std::uint64_t{64} << 20);
  source.peek(1);
  std::vector<std::string> texts;
  try {
    texts = yaml_documents_as_json(source);
  } catch (const InputError& error) {
    fail_to_parse(source.name(), error.what());
  }
  std::vector<nlohmann::json> documents;
  for (const std::string& text : texts) {
    if (documents.emplace_back(nlohmann::json::parse(text, nullptr, false)).is_discarded())
      fail_to_parse(source.name(), "");
  }
  return documents;
}

}  // namespace stowage
