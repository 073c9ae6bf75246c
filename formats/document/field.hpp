#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/value.hpp"

namespace stowage {

/// A value of a document, which can say where it is. The document and the file's name must outlive it.
class JsonField {
 public:
  JsonField(const JsonValue& root, const std::string& file) : root_(&root), value_(&root), file_(&file) {}

  bool is(JsonValue::Kind kind) const { return value_->kind == kind; }
  const std::string& key() const { return value_->key; }

  /// These throw InputError when the value is of another kind. Null has no items or members.
  const std::string& text() const;  ///< Of a string, a number or a boolean.
  std::vector<JsonField> items() const;
  std::vector<JsonField> members() const;

  /// The member whose key is `name`, in any letter case and punctuation.
  std::optional<JsonField> find(std::string_view name) const;

  /// "file: path", for messages. Takes time linear in the document's size.
  std::string place() const;

  /// Throws an InputError with the file, the path and any text. `problem` starts with a verb.
  [[noreturn]] void fail(std::string_view problem) const;

  /// The same, about the member's key and not its value.
  [[noreturn]] void fail_key(std::string_view problem) const;

 private:
  std::vector<JsonField> children(JsonValue::Kind kind, std::string_view problem) const;

  const JsonValue* root_;
  const JsonValue* value_;
  const std::string* file_;
};

/// Checks a document's "format", if it has one, against `ours`: "stowage.plan/1". An older version passes.
/// Returns the version, or 0 when the document states none.
unsigned long check_format(const JsonField& document, std::string_view ours);

}  // namespace stowage
