#include "formats/csv/records.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/csv/field.hpp"

namespace stowage {
namespace {

constexpr std::string_view unclosed_quote = "has a quote that is never closed";

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

bool is_comment(std::string_view rest) {
  if (rest.starts_with("```")) return true;
  if (!rest.starts_with('#')) return false;
  return rest.size() == 1 || rest[1] == ' ' || rest[1] == '#' || is_line_end(rest[1]);
}

}  // namespace

bool CsvRecords::next() {
  for (;;) {
    const bool found = next_in_text();
    if (!more_ || (found && problem_ != unclosed_quote)) return found;
    // A record that may go on is read again. Asking for as much as it has keeps that linear.
    const Position from = found ? start_ : at_;
    const std::string_view unfinished = text_.substr(from.offset);
    std::string block = more_(unfinished.size());
    if (block.empty()) return found;
    block.insert(0, unfinished);
    block_ = std::make_shared<const std::string>(std::move(block));
    text_ = *block_;
    at_ = {.line = from.line};
  }
}

bool CsvRecords::next_in_text() {
  cells_.clear();
  problem_ = {};
  while (cells_.empty() && problem_.empty() && at_.offset < text_.size()) {
    start_ = at_;
    if (is_comment(text_.substr(at_.offset))) {
      while (at_.offset < text_.size() && !is_line_end(text_[at_.offset])) ++at_.offset;
    } else {
      read_record();
    }
    end_line();
  }
  return !cells_.empty() || !problem_.empty();
}

void CsvRecords::read_record() {
  unescaped_.clear();
  for (;; ++at_.offset) {
    const std::string_view cell = unguarded(read_cell());
    if (cells_.size() < max_csv_columns) {
      cells_.push_back(cell);
    } else {
      problem_ = "has more than the limit of a million columns";
    }
    if (at_.offset == text_.size() || text_[at_.offset] != separator_) break;
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

std::string_view CsvRecords::read_cell() {
  const std::size_t begin = at_.offset;
  const std::string_view bare = read_bare();
  if (!bare.starts_with('"')) return bare;
  at_.offset = text_.find('"', begin) + 1;
  const std::string_view quoted = read_quoted();
  if (problem_.empty() && !read_bare().empty())
    problem_ = "has text after a closing quote; write a quote inside a cell as two";
  return trimmed(quoted);
}

std::string_view CsvRecords::read_bare() {
  const std::size_t begin = at_.offset;
  std::size_t end = begin;
  while (end < text_.size() && text_[end] != separator_ && !is_line_end(text_[end])) ++end;
  at_.offset = end;
  return trimmed(text_.substr(begin, end - begin));
}

std::string_view CsvRecords::read_quoted() {
  std::size_t end = text_.find('"', at_.offset);
  while (end != std::string_view::npos && text_.substr(end, 2) == "\"\"") end = text_.find('"', end + 2);
  if (end == std::string_view::npos) {
    problem_ = unclosed_quote;
    return {};
  }
  const std::string_view inside = text_.substr(at_.offset, end - at_.offset);
  at_.offset = end + 1;
  at_.line += static_cast<int>(std::ranges::count(inside, '\n'));
  if (inside.find('"') == std::string_view::npos) return inside;
  std::string& plain = unescaped_.emplace_back();
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) plain += inside[i];
  return plain;
}

void CsvRecords::end_line() {
  if (at_.offset < text_.size() && text_[at_.offset] == '\r') ++at_.offset;
  if (at_.offset < text_.size() && text_[at_.offset] == '\n') ++at_.offset;
  ++at_.line;
}

}  // namespace stowage
