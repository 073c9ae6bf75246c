#include "formats/yaml/events.hpp"

#include <new>

#include <fmt/format.h>

#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {
namespace {

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

}  // namespace

YamlEvents::YamlEvents(Source& source) : source_(source) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input(&parser_, supply, this);
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

int YamlEvents::supply(void* self, unsigned char* buffer, std::size_t room, std::size_t* count) {
  auto& events = *static_cast<YamlEvents*>(self);
  // An exception must not unwind through libyaml, which is C.
  try {
    if (events.unread_.empty()) events.unread_ = events.source_.next();
    *count = events.unread_.copy(reinterpret_cast<char*>(buffer), room);
    events.unread_.remove_prefix(*count);
    events.supplied_ += *count;
    if (events.supplied_ > max_yaml_token_bytes) {
      throw InputError(
          events.at_line(events.parser_.mark.line),
          fmt::format("one value is longer than the limit of {} MiB", max_yaml_token_bytes >> 20));
    }
    return 1;
  } catch (...) {
    events.read_error_ = std::current_exception();
    return 0;
  }
}

yaml_event_type_t YamlEvents::advance() {
  yaml_event_delete(&event_);
  supplied_ = 0;
  if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
  if (read_error_) std::rethrow_exception(read_error_);
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) {
    throw InputError({source_.name(), fmt::format("byte {}", parser_.problem_offset)},
                     fmt::format("is not UTF-8 text: {}", parser_.problem));
  }
  std::string problem = fmt::format("malformed YAML: {}", parser_.problem);
  if (parser_.context != nullptr) {
    problem += fmt::format(" {} that starts on line {}", parser_.context, parser_.context_mark.line + 1);
  }
  if (parser_.buffer.pointer < parser_.buffer.last && *parser_.buffer.pointer == '\t') {
    problem += "; indent with spaces, not tabs";
  }
  throw InputError(at_line(parser_.problem_mark.line), problem);
}

std::string_view YamlEvents::anchor() const {
  switch (event_.type) {
    case YAML_ALIAS_EVENT:
      return view(event_.data.alias.anchor);
    case YAML_SCALAR_EVENT:
      return view(event_.data.scalar.anchor);
    case YAML_SEQUENCE_START_EVENT:
      return view(event_.data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
      return view(event_.data.mapping_start.anchor);
    default:
      return {};
  }
}

std::string_view YamlEvents::text() const {
  return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
}

bool YamlEvents::plain() const {
  return event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && view(event_.data.scalar.tag) != YAML_STR_TAG;
}

Location YamlEvents::location() const { return at_line(event_.start_mark.line); }

Location YamlEvents::at_line(std::size_t line_from_zero) const {
  return {source_.name(), fmt::format("line {}", line_from_zero + 1)};
}

}  // namespace stowage
