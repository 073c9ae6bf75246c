#pragma once

#include <string>
#include <string_view>

#include "formats/document/value.hpp"

namespace stowage {

/// The name of the root element, from the first bytes of a file. Empty when they show none.
std::string xml_root_name(std::string_view head);

/// The root element. One with attributes or child elements is an object of them, with a key for each. One
/// with only text is that text, spaces included, and an empty one is null. Throws InputError for malformed
/// text, entity declarations and XInclude, so no other file is ever opened.
JsonValue parse_xml(std::string_view text, const std::string& file);

}  // namespace stowage
