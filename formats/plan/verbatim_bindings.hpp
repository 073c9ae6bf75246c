#pragma once

#include <string>
#include <vector>

#include "cluster/selector.hpp"
#include "formats/document/binding.hpp"

// Bindings for the parts of a pod, which must read back exactly as they were.

namespace stowage::bind {

/// Any text, with its spaces. Empty text is not null.
Binding verbatim(std::string& variable);
Binding verbatim_list(std::vector<std::string>& variable);

Binding labels(Labels& variable);

/// The members of `given` that differ from those of `usual`, which has the same keys.
JsonValue unusual_members(JsonValue given, const JsonValue& usual);

/// An object that writes only the members in which it differs from `Item{}`.
template <typename Item, std::vector<Member> (*members)(Item&)>
Binding sparse(Item& variable) {
  return {[&variable](const JsonField& field) { object(members(variable)).read(field); },
          [&variable] {
            static const JsonValue usual = [] {
              Item blank{};
              return object(members(blank)).write();
            }();
            return unusual_members(object(members(variable)).write(), usual);
          },
          schema_of<Item>([](Item& blank) { return object(members(blank)); })};
}

}  // namespace stowage::bind
