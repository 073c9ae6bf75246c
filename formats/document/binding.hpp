#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/field.hpp"
#include "formats/document/value.hpp"

namespace stowage {

/// Ties a variable to its form in a document, so that one description serves to read and to write it.
/// The variable must outlive the binding. `read` throws InputError.
struct Binding {
  std::function<void(const JsonField&)> read;
  std::function<JsonValue()> write;
};

namespace bind {

enum class Need { optional, required };

struct Member {
  std::string_view key;
  Binding binding;
  Need need = Need::optional;
};

/// What to make of an unknown key. One that is close to a missing key is always an error.
enum class Unknown { refuse, ignore };

/// Keys match in any letter case and punctuation. A variable whose key is absent keeps its value.
Binding object(std::vector<Member> members, Unknown unknown = Unknown::refuse);

/// Calls `problem` after reading. It returns what is wrong, starting with a verb, or nothing.
Binding checked(Binding binding, std::function<std::string()> problem);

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
};

inline constexpr Range zero_to_one{0, 1, Suffix::percent};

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
          }};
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
          }};
}

/// Null when there is none.
template <typename Item, typename BindItem>
Binding optional(std::optional<Item>& variable, BindItem bind_item) {
  return {[&variable, bind_item](const JsonField& field) {
            if (!field.is(JsonValue::Kind::null)) bind_item(variable.emplace()).read(field);
          },
          [&variable, bind_item] { return variable ? bind_item(*variable).write() : JsonValue{}; }};
}

}  // namespace bind
}  // namespace stowage
