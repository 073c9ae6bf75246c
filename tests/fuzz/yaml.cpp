#include <nlohmann/json.hpp>

#include "formats/yaml/yaml_to_json.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// YAML, in any encoding that a Source takes.
void try_input(std::string_view input) {
  accepts([&] {
    Source source(as_file("file.yaml", input));
    for (const std::string& json : yaml_documents_as_json(source))
      require(nlohmann::json::accept(json), "YAML becomes valid JSON");
  });
}

}  // namespace stowage::fuzz
