#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

// Lets a public struct gain members without breaking a program's structured bindings:
// `auto [pod, to] = step` goes on naming the members that the struct was first released with.

namespace stowage {

/// Pointers to those members, for each struct that has grown.
template <typename Type>
inline constexpr auto first_members = std::tuple();

template <typename Type>
concept Grown = !std::is_same_v<decltype(first_members<Type>), const std::tuple<>>;

template <std::size_t position, typename Value>
  requires Grown<std::remove_cvref_t<Value>>
constexpr auto&& get(Value&& value) {
  return std::forward<Value>(value).*std::get<position>(first_members<std::remove_cvref_t<Value>>);
}

}  // namespace stowage
// NOLINTBEGIN(bugprone-std-namespace-modification): Grown admits only our own types
template <stowage::Grown Type>
struct std::tuple_size<Type> : std::tuple_size<decltype(stowage::first_members<Type>)> {};

template <std::size_t position, stowage::Grown Type>
struct std::tuple_element<position, Type>
    : std::remove_reference<decltype(stowage::get<position>(std::declval<Type&>()))> {};
// NOLINTEND(bugprone-std-namespace-modification)
