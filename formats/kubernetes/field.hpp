#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/input_error.hpp"
#include "cluster/pod.hpp"
#include "formats/input/quantity.hpp"

namespace stowage {

struct JsonTree;

/// The most items in one list, and the most objects of any kind in one input.
inline constexpr std::size_t max_list_items = 5'000'000;

/// A place in a JSON document, which may be absent. Null counts as absent. Reading it as the wrong type
/// throws InputError with its file, object, path and value. Fields and their text last until the next
/// `parse`.
class Field {
 public:
  explicit operator bool() const;
  bool is_object() const;
  bool is_list() const;

  /// A member of an object. Everything in an absent object is absent. A repeated key is an error.
  Field operator[](std::string_view key) const;

  /// The same, but absent when this is no object: for documents whose shape is not known yet.
  Field peek(std::string_view key) const;

  /// The elements of a list, or the members of an object sorted by key. None when absent.
  std::vector<Field> items() const;
  std::vector<Field> members() const;
  std::string_view key() const;

  /// YAML gives every scalar as text, so these take 3 for "3" and "3" for 3. Empty text gets the fallback
  /// too.
  std::string_view text(std::string_view fallback = {}) const;
  std::string_view required_text() const;
  std::vector<std::string> texts() const;
  Labels labels() const;
  bool flag() const;
  int integer(int fallback, int least = 0, int most = INT32_MAX) const;
  std::int64_t wide_integer(std::int64_t fallback, std::int64_t least, std::int64_t most) const;
  double number() const;  ///< Required. Prometheus' "NaN" and "Inf" pass.
  std::optional<Timestamp> time() const;
  Quantity quantity() const;

  /// The value as compact JSON.
  std::string json() const;

  /// Throws InputError, with the value if it is a scalar. `problem` starts with a verb.
  [[noreturn]] void refuse(std::string_view problem) const;

  /// Makes this the object that messages name, and that their paths start from.
  void name_object(std::string name) const;

 private:
  friend class JsonParser;
  Field(JsonTree* tree, std::size_t step) : tree_(tree), step_(step) {}

  JsonTree* tree_;
  std::size_t step_;
};

/// The field's text, or nothing for an object or a list: for documents whose shape is not known yet.
inline std::string_view scalar_in(Field field) {
  return field.is_object() || field.is_list() ? "" : field.text();
}

/// Parses and validates one small document after another, reusing its memory.
class JsonParser {
 public:
  explicit JsonParser(std::string file);
  ~JsonParser();

  /// `where` is what messages call the document until `name_object`. May grow the capacity of `json`.
  Field parse(std::string& json, std::string where);

 private:
  std::unique_ptr<JsonTree> tree_;
};

}  // namespace stowage
