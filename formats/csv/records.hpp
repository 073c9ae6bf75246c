#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stowage {

inline constexpr std::size_t max_csv_columns = 1'000'000;

/// Splits text into records and cells as RFC 4180 does, with any line ending. Cells are trimmed and
/// unguarded. Empty records, comments that start with "# " and Markdown's code fences are passed over.
class CsvRecords {
 public:
  /// A place between records.
  struct Position {
    std::size_t offset = 0;
    int line = 1;
  };

  /// Gives the next whole lines: at least so many bytes, or all that remain.
  using MoreText = std::function<std::string(std::size_t least)>;

  /// `text` must outlive this object. If there is `more`, it ends with a whole line.
  CsvRecords(std::string_view text, char separator, Position start, MoreText more = {})
      : text_(text), separator_(separator), at_(start), more_(std::move(more)) {}

  /// Moves to the next record. False at the end.
  bool next();

  /// Without the empty ones that end the record. They last until `next`.
  const std::vector<std::string_view>& cells() const { return cells_; }

  /// What is wrong with this record, as in "has a quote that is never closed". Empty when nothing is.
  std::string_view problem() const { return problem_; }

  /// Whether the record starts with an unquoted "#", so that it may be meant as a comment.
  bool starts_with_hash() const { return text_[start_.offset] == '#'; }

  int line() const { return start_.line; }
  Position after() const { return at_; }

 private:
  bool next_in_text();
  void read_record();
  std::string_view read_cell();
  std::string_view read_bare();
  std::string_view read_quoted();
  void end_line();

  std::string_view text_;
  char separator_;
  Position start_;
  Position at_;
  MoreText more_;
  std::shared_ptr<const std::string> block_;  ///< The text, once it has come from `more_`.
  std::vector<std::string_view> cells_;
  std::deque<std::string> unescaped_;
  std::string_view problem_;
};

}  // namespace stowage
