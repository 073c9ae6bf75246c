#pragma once

#include <string>
#include <string_view>

namespace stowage {

/// Whom a page may send requests to.
enum class PageReach { nobody, own_server };

/// A page that holds the styles, D3, `script`, and the JSON text `data` in the element "data". Its
/// Content-Security-Policy lets only those scripts and styles run.
std::string page_html(std::string_view script, std::string_view data, PageReach reach);

}  // namespace stowage
