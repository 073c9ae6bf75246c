#include "formats/document/field.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

/// Searching on failure spares every field that is read without fault from keeping its path.
std::optional<std::string> path_to(const JsonValue* target, const JsonValue& from) {
  if (&from == target) return "";
  for (std::size_t i = 0; i < from.items.size(); ++i) {
    const auto rest = path_to(target, from.items[i]);
    if (!rest) continue;
    return from.kind == Kind::list ? fmt::format("[{}]{}", i, *rest)
                                   : fmt::format(".{:.80}{}", from.items[i].key, *rest);
  }
  return std::nullopt;
}

/// 0 when it is no positive number.
unsigned long version_in(std::string_view text) { return parse_number<unsigned long>(text).value_or(0); }

}  // namespace

const std::string& JsonField::text() const {
  if (is(Kind::null)) fail("has no value");
  if (is(Kind::list) || is(Kind::object)) fail("should be a single value");
  return value_->text;
}

std::vector<JsonField> JsonField::items() const { return children(Kind::list, "should be a list"); }

std::vector<JsonField> JsonField::members() const {
  return children(Kind::object, "should be a map of keys to values");
}

std::vector<JsonField> JsonField::children(Kind kind, std::string_view problem) const {
  if (!is(kind) && !is(Kind::null)) fail(problem);
  std::vector<JsonField> result(value_->items.size(), *this);
  for (std::size_t i = 0; i < result.size(); ++i) result[i].value_ = &value_->items[i];
  return result;
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  for (const JsonField& member : members()) {
    if (folded(member.key()) == folded(name)) return member;
  }
  return std::nullopt;
}

std::string JsonField::place() const {
  const std::string steps = path_to(value_, *root_).value_or("");
  return steps.empty() ? *file_ : *file_ + ": " + steps.substr(steps.starts_with('.') ? 1 : 0);
}

void JsonField::fail(std::string_view problem) const {
  if (is(Kind::null) || is(Kind::list) || is(Kind::object)) fail_key(problem);
  throw InputError({place()}, value_->text, problem);
}

void JsonField::fail_key(std::string_view problem) const { throw InputError({place()}, problem); }

unsigned long check_format(const JsonField& document, std::string_view ours) {
  const auto format = document.find("format");
  if (!format) return 0;
  const std::string given = lower_case(trimmed(format->text()));
  const std::string_view name = ours.substr(0, ours.find('/') + 1);
  const auto version = given.starts_with(name) ? version_in(std::string_view(given).substr(name.size())) : 0;
  if (version == 0) format->fail(fmt::format("is not the format expected here, {}", ours));
  if (version > version_in(ours.substr(name.size()))) {
    format->fail(fmt::format("is newer than this release reads, which is {}; upgrade Stowage", ours));
  }
  return version;
}

}  // namespace stowage
