#include "formats/yarn/yarn_config.hpp"

#include "formats/yarn/queue_properties.hpp"

namespace stowage {

std::optional<std::vector<Queue>> read_yarn_queues(const std::filesystem::path& path,
                                                   std::vector<std::string>& warnings) {
  Source source(path);
  const auto document = read_yarn_document(source);
  if (!document || document->kind != YarnDocument::Kind::configuration) return std::nullopt;
  const YarnProperties properties(*document);
  if (!describes_queues(properties)) return std::nullopt;
  return queues_from(properties, warnings);
}

}  // namespace stowage
