#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/field.hpp"
#include "formats/input/source.hpp"

namespace stowage {

/// One of YARN's files or replies. JSON and XML give the same tree.
struct YarnDocument {
  enum class Kind { nodes, node_labels, scheduler, configuration };

  Kind kind = Kind::nodes;
  std::string file;
  bool json = true;
  JsonValue value;  ///< Without the root element's name.

  JsonField root() const { return {value, file}; }
};

/// Reads all of `source` if its first bytes show one of YARN's documents, and otherwise takes none of it.
/// Throws InputError when the document is malformed, or is the ResourceManager's report of an error.
std::optional<YarnDocument> read_yarn_document(Source& source);

/// The values under `key`. YARN writes several as a list or by repeating the key, and one often bare.
std::vector<JsonField> each_under(const JsonField& parent, std::string_view key);

/// The one value under `key`. Null counts as absent.
std::optional<JsonField> optional_under(const JsonField& parent, std::string_view key);
JsonField required_under(const JsonField& parent, std::string_view key);

}  // namespace stowage
