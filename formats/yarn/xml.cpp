#include "formats/yarn/xml.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

class Converter {
 public:
  Converter(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  [[noreturn]] void fail(std::ptrdiff_t offset, std::string_view problem) const {
    const auto line = 1 + std::ranges::count(text_.substr(0, std::max<std::ptrdiff_t>(offset, 0)), '\n');
    throw InputError({file_, fmt::format("line {}", line)}, problem);
  }

  JsonValue value_of(const pugi::xml_node& element, std::size_t depth) const {
    check(element, depth);
    JsonValue value{.key = element.name()};
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() == pugi::node_element) {
        value.items.push_back(value_of(child, depth + 1));
      } else {
        value.text += child.value();
      }
    }
    if (value.items.empty() && value.text.find_first_not_of(" \t\r\n") != std::string::npos) {
      value.kind = Kind::string;
      return value;
    }
    for (const pugi::xml_attribute& attribute : element.attributes()) {
      const std::string_view name = attribute.name();
      if (name.starts_with("xml")) continue;
      value.items.push_back({Kind::string, attribute.value(), {}, std::string(without_prefix(name))});
    }
    if (!value.text.empty()) value.kind = Kind::string;
    if (!value.items.empty()) value.kind = Kind::object;
    return value;
  }

 private:
  static std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

  void check(const pugi::xml_node& element, std::size_t depth) const {
    const auto at = element.offset_debug();
    if (depth > max_document_depth)
      fail(at, fmt::format("nests deeper than the limit of {} levels", max_document_depth));
    if (without_prefix(element.name()) == "include")
      fail(at, "includes another file, which is not followed; merge them with xmllint --xinclude");
  }

  std::string_view text_;
  const std::string& file_;
};

/// Counts the tags that open an element, so that no tree is built of too many.
void check_element_count(std::string_view text, const Converter& converter) {
  std::size_t count = 0;
  for (std::size_t at = text.find('<'); at < text.size() - 1; at = text.find('<', at)) {
    const std::string_view tag = text.substr(++at);
    if (tag.starts_with("!--")) {
      at = text.find("-->", at);
    } else if (tag.starts_with("![CDATA[")) {
      at = text.find("]]>", at);
    } else if (tag[0] != '/' && tag[0] != '?' && tag[0] != '!' && ++count > max_document_values) {
      converter.fail(static_cast<std::ptrdiff_t>(at),
                     fmt::format("holds more than the limit of {} values", max_document_values));
    }
  }
}

}  // namespace

std::string xml_root_name(std::string_view head) {
  // A parse that fails keeps the tree that it has built so far.
  pugi::xml_document document;
  document.load_buffer(head.data(), head.size(), pugi::parse_minimal, pugi::encoding_utf8);
  return document.document_element().name();
}

JsonValue parse_xml(std::string_view text, const std::string& file) {
  if (text.find('\0') != std::string_view::npos) throw InputError({file}, "is not text");
  const Converter converter(text, file);
  check_element_count(text, converter);
  pugi::xml_document document;
  const auto result = document.load_buffer(text.data(), text.size(),
                                           pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_doctype);
  if (!result) converter.fail(result.offset, fmt::format("is not valid XML: {}", result.description()));
  const pugi::xml_node root = document.document_element();
  for (const pugi::xml_node& top : document.children()) {
    if (top.type() == pugi::node_element && top != root)
      converter.fail(top.offset_debug(), "starts a second document; give each its own file");
    if (top.type() == pugi::node_doctype &&
        std::string_view(top.value()).find("<!ENTITY") != std::string::npos)
      converter.fail(top.offset_debug(), "declares entities, which are not expanded; write out their text");
  }
  return converter.value_of(root, 1);
}

}  // namespace stowage
