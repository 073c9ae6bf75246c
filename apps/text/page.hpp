#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stowage {

using Rows = std::vector<std::vector<std::string>>;

/// Text for a person, laid out within 110 columns or as Markdown. All that goes in is made printable, and
/// none of it is taken for markup.
class Page {
 public:
  enum class Markup { none, markdown };

  Page() = default;
  explicit Page(Markup markup) : markdown_(markup == Markup::markdown) {}

  void heading(std::string_view text);

  /// A paragraph, wrapped at spaces.
  void line(std::string_view text);

  /// An empty line, unless at the top.
  void gap();

  /// A gap and a paragraph.
  void section(std::string_view text);

  /// A line to be copied, indented and never wrapped.
  void command(std::string_view text);

  /// `alignment` has an l or an r for each column. Left-aligned cells wrap when the table is too wide.
  void table(std::string_view alignment, Rows rows);

  /// A table of two columns that has no header. Markdown has no such table, and gets a list.
  void pairs(Rows rows);

  /// A table of the first few of `rows` under a header, and a line that counts the rest.
  void excerpt(std::string_view alignment, std::vector<std::string> header, Rows rows, std::size_t most = 10);

  const std::string& text() const { return text_; }

 private:
  void row(std::string_view alignment, const std::vector<std::size_t>& widths,
           const std::vector<std::string>& cells);

  /// Markdown parts all its blocks with an empty line.
  void block(std::string_view markdown);

  bool markdown_ = false;
  std::string text_;
};

}  // namespace stowage
