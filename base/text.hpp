#pragma once

#include <charconv>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Taking text apart, the same way in every reader and whatever the locale.

namespace stowage {

/// `text` without the spaces around it, no-break and zero-width ones included.
std::string_view trimmed(std::string_view text);

/// Drops the ASCII spaces and line ends that follow a token or a message.
void trim_end(std::string& text);

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// `text` in lower case, without ASCII spaces and punctuation, so that "Max per node" is "max_per_node".
std::string folded(std::string_view text);

/// The parts between any of `separators`, trimmed, and without the empty ones.
std::vector<std::string_view> list_items(std::string_view text, std::string_view separators);

bool among(std::string_view word, std::span<const std::string_view> words);

inline bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return among(word, std::span(words));
}

/// None unless all of `text` is a number that the type can hold, as std::from_chars spells them.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace stowage
