#include "formats/kubernetes/field.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>
#include <simdjson.h>

#include "base/text.hpp"
#include "formats/input/timestamp.hpp"

namespace stowage {

using Type = simdjson::dom::element_type;

/// Every step taken into the document is noted, so that a path is spelt out only for an error.
struct JsonTree {
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  struct Step {
    simdjson::dom::element value;
    Type type = Type::NULL_VALUE;
    int position = -1;  ///< In a list.
    std::size_t parent = 0;
    std::string_view key;
    Range children;  ///< Once asked for: an object's in `members`, or a list's in `steps`.
  };

  struct Member {
    simdjson::dom::object::iterator place;
    std::size_t step = 0;  ///< 0 until it is asked for.
  };

  /// Tells most keys of an object apart.
  static char tag_of(std::string_view key) {
    return key.empty() ? '\0' : static_cast<char>(key.size() * 29 + key.front() * 7 + key.back());
  }

  std::size_t add_absent(std::size_t parent, std::string_view key) {
    Step& step = steps.emplace_back();
    step.parent = parent;
    step.key = key;
    return steps.size() - 1;
  }

  std::size_t add(std::size_t parent, simdjson::dom::element value, std::string_view key, int position = -1) {
    const std::size_t index = add_absent(parent, key);
    Step& step = steps.back();
    step.value = value;
    step.type = value.type();
    step.position = position;
    return index;
  }

  /// An object is asked for many keys, most of them absent, so it is walked once and then searched by tags.
  Range index_members(std::size_t index) {
    Step& step = steps[index];
    if (step.children.end != 0) return step.children;
    const auto first = static_cast<std::uint32_t>(members.size());
    const simdjson::dom::object walked = step.value.get_object().value_unsafe();
    for (auto member = walked.begin(), end = walked.end(); member != end; ++member) {
      members.emplace_back().place = member;
      tags.push_back(tag_of(member.key()));
    }
    return step.children = {first, static_cast<std::uint32_t>(members.size())};
  }

  std::string path(std::size_t index) const {
    if (index == 0 || index == object_step) return {};
    const Step& step = steps[index];
    const std::string above = path(step.parent);
    if (step.position >= 0) return fmt::format("{}[{}]", above, step.position);
    return fmt::format("{}{}{}", above, above.empty() ? "" : ".", step.key);
  }

  simdjson::dom::parser parser;
  std::vector<Step> steps;
  std::vector<Member> members;
  std::vector<char> tags;  ///< One for each of `members`.
  std::deque<std::string> spelt_scalars;
  std::string file;
  std::string object;
  std::size_t object_step = 0;
};

JsonParser::JsonParser(std::string file) : tree_(std::make_unique<JsonTree>()) {
  tree_->file = std::move(file);
}

JsonParser::~JsonParser() = default;

Field JsonParser::parse(std::string& json, std::string where) {
  tree_->steps.clear();
  tree_->members.clear();
  tree_->tags.clear();
  tree_->spelt_scalars.clear();
  tree_->object = std::move(where);
  tree_->object_step = 0;
  json.reserve(json.size() + simdjson::SIMDJSON_PADDING);
  simdjson::dom::element root;
  if (const auto error = tree_->parser.parse(json).get(root)) {
    throw InputError({tree_->file, tree_->object},
                     fmt::format("malformed JSON: {}", simdjson::error_message(error)));
  }
  return {tree_.get(), tree_->add(0, root, {})};
}

Field::operator bool() const { return tree_->steps[step_].type != Type::NULL_VALUE; }

bool Field::is_object() const { return tree_->steps[step_].type == Type::OBJECT; }

bool Field::is_list() const { return tree_->steps[step_].type == Type::ARRAY; }

std::string_view Field::key() const { return tree_->steps[step_].key; }

Field Field::operator[](std::string_view key) const {
  if (*this && !is_object()) refuse("is not an object");
  return peek(key);
}

Field Field::peek(std::string_view key) const {
  std::size_t found = 0;
  if (is_object()) {
    const auto [first, end] = tree_->index_members(step_);
    const std::string_view tags(tree_->tags.data(), end);
    const char tag = JsonTree::tag_of(key);
    for (std::size_t at = first; (at = tags.find(tag, at)) != std::string_view::npos; ++at) {
      auto& [member, step] = tree_->members[at];
      if (!member.key_equals(key)) continue;
      if (step == 0) step = tree_->add(step_, member.value(), member.key());
      if (found != 0) Field(tree_, step).refuse("is given twice");
      found = step;
    }
  }
  return {tree_, found != 0 ? found : tree_->add_absent(step_, key)};
}

std::vector<Field> Field::items() const {
  if (!*this) return {};
  if (!is_list()) refuse("is not a list");
  const simdjson::dom::array list = tree_->steps[step_].value.get_array().value_unsafe();
  if (list.size() > max_list_items)
    refuse(fmt::format("has more than the limit of {} items", max_list_items));
  if (tree_->steps[step_].children.end == 0) {
    const auto first = static_cast<std::uint32_t>(tree_->steps.size());
    int position = 0;
    for (const simdjson::dom::element item : list) tree_->add(step_, item, {}, position++);
    tree_->steps[step_].children = {first, first + position};
  }
  const auto [first, end] = tree_->steps[step_].children;
  std::vector<Field> fields(end - first, *this);
  for (std::size_t at = 0; at < fields.size(); ++at) fields[at].step_ = first + at;
  return fields;
}

std::vector<Field> Field::members() const {
  if (!*this) return {};
  if (!is_object()) refuse("is not an object");
  const simdjson::dom::object object = tree_->steps[step_].value.get_object().value_unsafe();
  std::vector<Field> fields;
  fields.reserve(object.size());
  for (const auto member : object) fields.push_back({tree_, tree_->add(step_, member.value, member.key)});
  std::ranges::sort(fields, {}, &Field::key);
  const auto repeated = std::ranges::adjacent_find(fields, {}, &Field::key);
  if (repeated != fields.end()) repeated->refuse("is given twice");
  return fields;
}

std::string_view Field::text(std::string_view fallback) const {
  const JsonTree::Step& step = tree_->steps[step_];
  if (step.type == Type::NULL_VALUE) return fallback;
  if (step.type == Type::STRING) {
    const std::string_view text = step.value.get_string().value_unsafe();
    return text.empty() ? fallback : text;
  }
  if (is_object() || is_list()) refuse("is not a single value");
  return tree_->spelt_scalars.emplace_back(step.type == Type::DOUBLE
                                               ? fmt::format("{}", step.value.get_double().value_unsafe())
                                               : simdjson::minify(step.value));
}

std::string_view Field::required_text() const {
  const std::string_view given = text();
  if (given.empty()) refuse("is missing");
  return given;
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> result;
  for (const Field item : items()) result.emplace_back(item.text());
  return result;
}

Labels Field::labels() const {
  Labels result;
  for (const Field member : members()) result.emplace_hint(result.end(), member.key(), member.text());
  return result;
}

bool Field::flag() const {
  // Kubernetes reads YAML 1.1, which has all of these.
  const std::string_view given = text("false");
  for (const std::string_view no : {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}) {
    if (given == no) return false;
  }
  for (const std::string_view yes : {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"}) {
    if (given == yes) return true;
  }
  refuse("is neither true nor false");
}

int Field::integer(int fallback, int least, int most) const {
  return static_cast<int>(wide_integer(fallback, least, most));
}

std::int64_t Field::wide_integer(std::int64_t fallback, std::int64_t least, std::int64_t most) const {
  if (!*this) return fallback;
  std::int64_t given = 0;
  const bool in_json = tree_->steps[step_].value.get(given) == simdjson::SUCCESS;
  const auto value = in_json ? std::optional(given) : parse_number<std::int64_t>(text());
  if (!value || *value < least || *value > most)
    refuse(fmt::format("is not a whole number from {} to {}", least, most));
  return *value;
}

double Field::number() const {
  const auto value = parse_number<double>(required_text());
  if (!value) refuse("is not a finite number");
  return *value;
}

std::optional<Timestamp> Field::time() const {
  const std::string_view given = text();
  if (given.empty()) return std::nullopt;
  const auto time = parse_timestamp(given);
  if (!time) refuse("is not a time such as 2025-03-01T12:00:00Z");
  // Go's zero time and the epoch both stand for "never".
  return *time > 0 ? time : std::nullopt;
}

Quantity Field::quantity() const {
  const auto [value, problem] = Quantity::parse(required_text());
  if (!problem.empty()) refuse(problem);
  return value;
}

std::string Field::json() const { return *this ? simdjson::minify(tree_->steps[step_].value) : "null"; }

void Field::refuse(std::string_view problem) const {
  const Location where{tree_->file, tree_->object, tree_->path(step_)};
  if (!*this || is_object() || is_list()) throw InputError(where, problem);
  throw InputError(where, text(), problem);
}

void Field::name_object(std::string name) const {
  tree_->object = std::move(name);
  tree_->object_step = step_;
}

}  // namespace stowage
