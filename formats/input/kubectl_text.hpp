#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace stowage {

/// How much of an input's start `refuse_kubectl_text` looks at.
inline constexpr std::size_t kubectl_text_bytes = 4096;

/// Throws an InputError that says what the input is, when it starts as something that kubectl prints for
/// people: a description, a table, a list of names or an error. `advice` says what to give in its place.
void refuse_kubectl_text(std::string_view head, const std::string& file, std::string_view advice);

}  // namespace stowage
