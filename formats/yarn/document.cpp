#include "formats/yarn/document.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/yarn/xml.hpp"

namespace stowage {
namespace {

struct Opening {
  std::string_view text;
  YarnDocument::Kind kind;
  bool wrapped = true;  ///< The root element's name is written, as the only key.
};

constexpr auto xml_roots = std::to_array<Opening>({{"nodes", YarnDocument::Kind::nodes},
                                                   {"nodeLabelsInfo", YarnDocument::Kind::node_labels},
                                                   {"scheduler", YarnDocument::Kind::scheduler},
                                                   {"configuration", YarnDocument::Kind::configuration}});

constexpr auto json_openings =
    std::to_array<Opening>({{R"({"nodes":{"node":)", YarnDocument::Kind::nodes},
                            {R"({"nodes":{})", YarnDocument::Kind::nodes},
                            {R"({"nodes":null})", YarnDocument::Kind::nodes},
                            {R"({"nodeLabelsInfo":)", YarnDocument::Kind::node_labels},
                            {R"({"nodeLabelInfo":)", YarnDocument::Kind::node_labels, false},
                            {R"({"scheduler":{"schedulerInfo":)", YarnDocument::Kind::scheduler},
                            {R"({"configuration":{"property":)", YarnDocument::Kind::configuration},
                            {R"({"property":[)", YarnDocument::Kind::configuration, false},
                            {R"({"property":{"name":)", YarnDocument::Kind::configuration, false}});

/// Room for the licence and other comments ahead of an XML file's root.
constexpr std::size_t xml_head_bytes = 1 << 16;
constexpr std::size_t head_bytes = 1024;

std::string head_without_spaces(Source& source) {
  std::string head(trimmed(source.peek(head_bytes)));
  // A saved reply may have gained a note on top, which the JSON parser allows.
  while (head.starts_with("//")) head = trimmed(head.substr(std::min(head.find('\n'), head.size())));
  std::erase_if(head, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return head;
}

std::string all_of(Source& source) {
  std::string text;
  for (auto chunk = source.next(); !chunk.empty(); chunk = source.next()) {
    if (text.size() + chunk.size() > max_text_bytes)
      throw InputError({source.name()}, "is over the limit of 1 GiB for a file from YARN");
    text += chunk;
  }
  return text;
}

std::optional<YarnDocument> read_xml(Source& source) {
  const std::string root = xml_root_name(source.peek(xml_head_bytes));
  const auto* found = std::ranges::find(xml_roots, root, &Opening::text);
  if (found == xml_roots.end()) return std::nullopt;
  return YarnDocument{found->kind, source.name(), false, parse_xml(all_of(source), source.name())};
}

YarnDocument read_json(Source& source, const Opening& opening) {
  JsonValue value = parse_json(all_of(source), source.name());
  if (!opening.wrapped) return {opening.kind, source.name(), true, std::move(value)};
  if (value.items.size() > 1)
    throw InputError({source.name()}, value.items[1].key, "is a second reply; give each its own file");
  return {opening.kind, source.name(), true, std::move(value.items.at(0))};
}

}  // namespace

std::optional<YarnDocument> read_yarn_document(Source& source) {
  const std::string head = head_without_spaces(source);
  if (head.starts_with('<')) return read_xml(source);
  if (head.starts_with(R"({"RemoteException":)")) {
    throw InputError({source.name()},
                     fmt::format("holds an error from the ResourceManager: {}", trimmed(source.peek(300))));
  }
  for (const Opening& opening : json_openings) {
    if (head.starts_with(opening.text)) return read_json(source, opening);
  }
  return std::nullopt;
}

std::vector<JsonField> each_under(const JsonField& parent, std::string_view key) {
  std::vector<JsonField> found;
  // An XML element with no children may still hold the spaces that indent it.
  if (parent.is(JsonValue::Kind::string) && trimmed(parent.text()).empty()) return found;
  for (const JsonField& member : parent.members()) {
    if (member.key() != key || member.is(JsonValue::Kind::null)) continue;
    if (member.is(JsonValue::Kind::list)) {
      std::ranges::copy(member.items(), std::back_inserter(found));
    } else {
      found.push_back(member);
    }
  }
  return found;
}

std::optional<JsonField> optional_under(const JsonField& parent, std::string_view key) {
  const std::vector<JsonField> found = each_under(parent, key);
  if (found.size() > 1) parent.fail_key(fmt::format("has more than one \"{}\"", key));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

JsonField required_under(const JsonField& parent, std::string_view key) {
  const auto found = optional_under(parent, key);
  if (!found) parent.fail_key(fmt::format("has no \"{}\"", key));
  return *found;
}

}  // namespace stowage
