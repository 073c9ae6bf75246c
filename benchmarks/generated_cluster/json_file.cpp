#include "benchmarks/generated_cluster/json_file.hpp"

#include <algorithm>

#include "cluster/input_error.hpp"

namespace stowage::generated {

JsonFile::JsonFile(const std::string& path) : path_(path), file_(path, std::ios::binary) { flush(); }

void JsonFile::add(std::string_view piece, std::initializer_list<std::string_view> values) {
  for (const char* at = piece.begin(); at != piece.end(); ++at) {
    if (in_string_) {
      const char* end = std::find_if(at, piece.end() - 1, [](char c) { return c == '"' || c == '$'; });
      buffer_.append(at, end - at);
      at = end;
    } else if (*at == ' ' || *at == '\n') {
      continue;
    } else if (*at == ',' || *at == ':' || *at == '}' || *at == ']') {
      add_mark(*at);
      continue;
    } else if (just_opened_ || comma_due_) {
      if (comma_due_) buffer_ += ',';
      new_line();
      comma_due_ = false;
    }
    just_opened_ = *at == '{' || *at == '[';
    depth_ += just_opened_ ? 1 : 0;
    in_string_ ^= *at == '"';
    if (*at == '$') {
      buffer_ += values.begin()[*++at - '0'];
    } else {
      buffer_ += *at;
    }
  }
  if (buffer_.size() > 1 << 18) flush();
}

void JsonFile::add_mark(char mark) {
  comma_due_ = mark == ',';
  if (mark == ':') buffer_ += ": ";
  if (mark != '}' && mark != ']') return;
  --depth_;
  if (!just_opened_) new_line();
  just_opened_ = false;
  buffer_ += mark;
}

void JsonFile::new_line() {
  buffer_ += '\n';
  buffer_.append(4 * depth_, ' ');
}

void JsonFile::flush() {
  if (!file_.write(buffer_.data(), std::ssize(buffer_)).flush())
    throw InputError({path_}, "cannot be written");
  buffer_.clear();
}

void JsonFile::finish() {
  buffer_ += '\n';
  flush();
}

}  // namespace stowage::generated
