#pragma once

#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "service/records.hpp"

// How the API writes values. A heavy header.

namespace stowage::service {

using Document = nlohmann::json;

inline std::string text_of(const Document& document) {
  return document.dump(-1, ' ', false, Document::error_handler_t::replace);
}

inline Document or_null(const std::string& text) { return text.empty() ? Document() : Document(text); }

template <typename Number>
Document or_null(const std::optional<Number>& number) {
  return number ? Document(*number) : Document();
}

inline Document moment(std::optional<Time> time) {
  return time ? Document(describe_time(static_cast<std::int64_t>(time->count()))) : Document();
}

}  // namespace stowage::service
