#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/document/field.hpp"
#include "formats/document/schema.hpp"
#include "formats/document/value.hpp"

namespace stowage {

/// Ties a variable to its form in a document, so that one description serves to read it, to write it and to
/// make its schema. The variable must outlive the binding. `read` throws InputError.
struct Binding {
  std::function<void(const JsonField&)> read;
  std::function<JsonValue()> write;
  Schema schema;  ///< Needed only in a document that has one.
};

namespace bind {

enum class Need { optional, required };

struct Member {
  Member(std::string_view name, Binding value, Need needed = Need::optional, std::string_view meaning = {})
      : key(name), binding(std::move(value)), need(needed), description(meaning) {}
  Member(std::string_view name, Binding value, std::string_view meaning)
      : Member(name, std::move(value), Need::optional, meaning) {}

  /// For a key that came after release 0.1, which refuses keys that it does not know in a config or a run.
  /// Where unknown keys are ignored, one that is close to this key still is.
  Member written_if(bool condition) && {
    is_later = true;
    is_written = condition;
    return std::move(*this);
  }

  std::string_view key;
  Binding binding;
  Need need;
  std::string_view description;  ///< For the schema.
  bool is_later = false;
  bool is_written = true;
};

/// What to make of an unknown key. One that is close to a missing key is an error all the same.
enum class Unknown { refuse, ignore };

/// Keys match in any letter case and punctuation. A variable whose key is absent keeps its value, which the
/// schema gives as the default.
Binding object(std::vector<Member> members, Unknown unknown = Unknown::refuse);

/// Calls `problem` after reading. It returns what is wrong, starting with a verb, or nothing.
Binding checked(Binding binding, std::function<std::string()> problem);

/// The same, with its schema written once under `name`, for all that use it.
Binding shared(std::string_view name, Binding binding);

/// The "format" member. It is read by `check_format`, ahead of the others.
Member format(std::string_view name);

/// Text that is not empty.
Binding name(std::string& variable);

/// Text, with null for empty.
Binding text(std::string& variable);

Binding flag(bool& variable);

/// Which suffixes a number may have.
enum class Suffix { none, percent, duration };

struct Range {
  double least = 0;
  double most = 0;
  Suffix suffix = Suffix::none;
  std::string_view percentages;  ///< For the schema: a pattern for the numbers in range that may precede "%".
};

inline constexpr Range zero_to_one{0, 1, Suffix::percent, R"(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)"};

/// Takes "80%" for 0.8 or "5m" for 300 where the range says so, a quoted number, and a decimal comma.
Binding number(double& variable, Range range);

/// Any number, with null for one that is not finite.
Binding measured(double& variable);

Binding whole(int& variable, int least = 0, int most = std::numeric_limits<int>::max());
Binding whole(std::uint64_t& variable);

/// The position of the field's text among `names`, in any letter case and punctuation.
std::size_t position_among(const JsonField& field, std::span<const std::string_view> names);

/// `names` are in the order of the enumerators, and outlive the binding.
template <typename Enum>
Binding choice(Enum& variable, std::span<const std::string_view> names) {
  return {[&variable, names](const JsonField& field) {
            variable = static_cast<Enum>(position_among(field, names));
          },
          [&variable, names] {
            return JsonValue{JsonValue::Kind::string, std::string(names[static_cast<std::size_t>(variable)])};
          },
          schema::one_of(names)};
}

/// The schema of any item that `bind_item` binds.
template <typename Item, typename BindItem>
Schema schema_of(BindItem bind_item) {
  return [bind_item](SchemaDefinitions& definitions) {
    Item blank{};
    return bind_item(blank).schema(definitions);
  };
}

/// `bind_item` makes the binding of one item.
template <typename Item, typename BindItem>
Binding list(std::vector<Item>& variable, BindItem bind_item) {
  return {[&variable, bind_item](const JsonField& field) {
            variable.clear();
            for (const JsonField& item : field.items()) bind_item(variable.emplace_back()).read(item);
          },
          [&variable, bind_item] {
            JsonValue result{JsonValue::Kind::list};
            result.items.reserve(variable.size());
            for (Item& item : variable) result.items.push_back(bind_item(item).write());
            return result;
          },
          schema::list_of(schema_of<Item>(bind_item))};
}

/// Null when there is none.
template <typename Item, typename BindItem>
Binding optional(std::optional<Item>& variable, BindItem bind_item) {
  return {[&variable, bind_item](const JsonField& field) {
            if (!field.is(JsonValue::Kind::null)) bind_item(variable.emplace()).read(field);
          },
          [&variable, bind_item] { return variable ? bind_item(*variable).write() : JsonValue{}; },
          schema::either(schema_of<Item>(bind_item), schema::literal(R"({"type": "null"})"))};
}

}  // namespace bind
}  // namespace stowage
