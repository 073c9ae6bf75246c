#include "formats/kubernetes/json_splitter.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using ByteSet = std::array<bool, 256>;

constexpr ByteSet set_of(std::string_view letters) {
  ByteSet set{};
  for (const char letter : letters) set[static_cast<unsigned char>(letter)] = true;
  return set;
}

constexpr ByteSet structure = set_of("\"{}[]\n");
constexpr ByteSet string_ends = set_of("\"\\\n");

const char* find_any(const char* at, const char* end, const ByteSet& set) {
  while (at != end && !set[static_cast<unsigned char>(*at)]) ++at;
  return at;
}

/// Half of what kubectl prints is indentation.
const char* skip_indentation(const char* at, const char* end) {
  while (end - at >= 4 && std::memcmp(at, "    ", 4) == 0) at += 4;
  return at;
}

bool ends_with_items_key(std::string_view json) {
  return json.substr(0, json.find_last_not_of(" \t\r\n:") + 1).ends_with("\"items\"");
}

}  // namespace

JsonSplitter::JsonSplitter(std::string file, Handler& handler) : file_(std::move(file)), handler_(handler) {}

void JsonSplitter::feed(std::string_view text) {
  while (!text.empty()) {
    if (in_log_) {
      skip_log(text);
    } else if (depth_ == 0) {
      skip_between_documents(text);
    } else {
      scan_document(text);
    }
  }
}

void JsonSplitter::finish() const {
  if (depth_ > 0)
    fail(fmt::format("is cut short: the JSON that starts on line {} is not closed", document_line_));
  if (in_log_) fail("is cut short inside a container's log");
}

void JsonSplitter::skip_between_documents(std::string_view& text) {
  const char letter = text.front();
  if (++blanks_ > max_object_bytes)
    fail(fmt::format("is blank for more than the limit of {} MiB", max_object_bytes >> 20));
  if (letter == '{' || letter == '[') {
    blanks_ = 0;
    document_line_ = line_;
    open(letter);
  } else if (letter == '=') {
    in_log_ = true;
  } else if (letter == '\n') {
    ++line_;
  } else if (std::string_view(" \t\r-\xef\xbb\xbf").find(letter) == std::string_view::npos) {
    fail(fmt::format("malformed JSON: \"{}\" follows the end of a document",
                     text.substr(0, std::min<std::size_t>(text.find_first_of("\r\n"), 40))));
  }
  text.remove_prefix(1);
}

void JsonSplitter::skip_log(std::string_view& text) {
  // A log need not end with a line break, so the closing mark is looked for at the end of each line.
  constexpr std::size_t longest_mark = 1024;
  const std::size_t length = std::min(text.find('\n'), text.size());
  log_line_ += text.substr(0, length);
  if (log_line_.size() > longest_mark) log_line_.erase(0, log_line_.size() - longest_mark);
  text.remove_prefix(length);
  if (text.empty()) return;
  text.remove_prefix(1);
  ++line_;
  in_log_ = log_line_.find("==== END logs for ") == std::string::npos;
  log_line_.clear();
}

void JsonSplitter::scan_document(std::string_view& text) {
  const char* stop = find_bracket(text.data(), text.data() + text.size(), std::max(list_depth_, 1));
  const std::size_t length = stop - text.data();
  std::string& piece = item_.empty() ? document_ : item_;
  piece += text.substr(0, length);
  if (piece.size() > max_object_bytes) {
    fail(fmt::format("one object is larger than the limit of {} MiB", max_object_bytes >> 20));
  }
  text.remove_prefix(length);
  if (text.empty()) return;
  const char bracket = text.front();
  text.remove_prefix(1);
  if (bracket == '{' || bracket == '[') {
    open(bracket);
  } else {
    close(bracket);
  }
}

const char* JsonSplitter::find_bracket(const char* at, const char* end, int floor) {
  if (in_string_) at = skip_string(at, end);
  while ((at = find_any(at, end, structure)) != end) {
    const char letter = *at++;
    if (letter == '"') {
      at = skip_string(at, end);
    } else if (letter == '\n') {
      ++line_;
      at = skip_indentation(at, end);
    } else {
      const int next_depth = depth_ + (letter == '{' || letter == '[' ? 1 : -1);
      if (std::min(depth_, next_depth) <= floor) return at - 1;
      if (next_depth > max_json_depth) fail(fmt::format("nests deeper than the limit of {}", max_json_depth));
      depth_ = next_depth;
    }
  }
  return end;
}

const char* JsonSplitter::skip_string(const char* at, const char* end) {
  in_string_ = true;
  while (at != end) {
    if (std::exchange(escaped_, false)) ++at;
    at = find_any(at, end, string_ends);
    if (at == end) break;
    if (*at == '\n') fail("malformed JSON: a string is not closed on its line");
    if (*at++ == '"') {
      in_string_ = false;
      break;
    }
    escaped_ = true;
  }
  return at;
}

void JsonSplitter::open(char bracket) {
  if (bracket == '{' && depth_ > 0 && depth_ == list_depth_) {
    item_line_ = line_;
    item_ += bracket;
    document_ += "null";
  } else {
    if (bracket == '[' && depth_ == 0) list_depth_ = 1;
    if (bracket == '[' && depth_ == 1 && list_depth_ == 0 && ends_with_items_key(document_)) {
      list_depth_ = 2;
      std::string head = document_ + "[]}";
      handler_.begin_items(head, document_line_);
    }
    document_ += bracket;
  }
  ++depth_;
}

void JsonSplitter::close(char bracket) {
  --depth_;
  if (!item_.empty()) {
    item_ += bracket;
    handler_.item(item_, item_line_);
    item_.clear();
    return;
  }
  document_ += bracket;
  if (depth_ < list_depth_) list_depth_ = 0;
  if (depth_ == 0) {
    handler_.document(document_, document_line_);
    document_.clear();
  }
}

void JsonSplitter::fail(std::string_view problem) const {
  throw InputError({file_, fmt::format("line {}", line_)}, problem);
}

}  // namespace stowage
