#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/input/source.hpp"

namespace stowage {

/// How deep mappings and sequences may nest, with aliases expanded.
inline constexpr int max_yaml_depth = 200;

/// How much JSON the anchors and aliases of one input may copy.
inline constexpr std::size_t max_yaml_alias_bytes = std::size_t{64} << 20;

/// The most keys in one mapping, and the most anchors in one document.
inline constexpr std::size_t max_yaml_names = 1'000'000;

/// The longest scalar, or run of comments and blanks.
inline constexpr std::size_t max_yaml_token_bytes = std::size_t{64} << 20;

/// What an unquoted scalar becomes. Nothing, `~` and `null` are always null.
enum class YamlScalars {
  typed,  ///< Booleans and finite decimal numbers, as in YAML 1.2. `yes`, `010` and `.nan` are strings.
  text    ///< A string, spelt as written: for readers that know each field's type, so that 1.10 is not 1.1.
};

/// Turns YAML into JSON, one line a document, and hands it to `sink` in pieces that end anywhere. Memory does
/// not grow with the input. Aliases and `<<` merges are expanded, and empty documents left out. Malformed
/// YAML, a repeated key or a passed limit throws InputError with the line.
void stream_yaml_as_json(Source& source, YamlScalars scalars,
                         const std::function<void(std::string_view)>& sink);

/// The same for an input that is held in memory: the JSON text of each document. Together they may have
/// `max_document_values` values.
std::vector<std::string> yaml_documents_as_json(Source& source, YamlScalars scalars = YamlScalars::typed);

}  // namespace stowage
