#pragma once

#include <cstddef>
#include <exception>
#include <string_view>

#include <yaml.h>

#include "cluster/input_error.hpp"
#include "formats/input/source.hpp"

namespace stowage {

/// A cursor over libyaml's events. Views last until the next `advance`.
class YamlEvents {
 public:
  explicit YamlEvents(Source& source);
  ~YamlEvents();
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;

  /// Moves to the next event and returns its type. Throws InputError on malformed YAML.
  yaml_event_type_t advance();
  yaml_event_type_t type() const { return event_.type; }

  /// The anchor that this event defines or, for an alias, names. Empty when there is none.
  std::string_view anchor() const;

  /// A scalar's text, and whether its type is open: neither quotes nor a tag make it a string.
  std::string_view text() const;
  bool plain() const;

  Location location() const;

 private:
  static int supply(void* self, unsigned char* buffer, std::size_t room, std::size_t* count);
  Location at_line(std::size_t line_from_zero) const;

  Source& source_;
  std::string_view unread_;
  std::size_t supplied_ = 0;  ///< Bytes read for the current event.
  std::exception_ptr read_error_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace stowage
