#include "apps/text/page.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "apps/text/markdown.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::size_t page_width = 110;
constexpr std::string_view gutter = "  ";
constexpr std::size_t narrowest_wrapped = 10;

/// In terminal cells, of which Chinese characters and emoji take two.
std::size_t width_of(std::string_view text) {
  // fmt knows the widths, and tells them only by how much it pads.
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

/// The bytes of the longest start of `text` that fits, which is at least one character.
std::size_t fitting(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  for (std::size_t used = 0; end < text.size();) {
    std::size_t next = end + 1;
    while (next < text.size() && (text[next] & 0xc0) == 0x80) ++next;
    used += width_of(text.substr(end, next - end));
    if (used > width && end > 0) break;
    end = next;
  }
  return end;
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = fitting(text, width);
    const std::size_t space = end < text.size() ? text.rfind(' ', end) : std::string_view::npos;
    const bool at_space = space != std::string_view::npos;
    lines.push_back(text.substr(0, at_space ? space : end));
    text.remove_prefix(at_space ? space + 1 : end);
  }
  return lines;
}

std::size_t longest_word(std::string_view text) {
  std::size_t longest = 0;
  for (const auto word : std::views::split(text, ' '))
    longest = std::max(longest, width_of({word.begin(), word.end()}));
  return longest;
}

/// Prose gives way first, so that names and options stay whole where they can.
void narrow(std::string_view alignment, const std::vector<std::size_t>& least,
            std::vector<std::size_t>& widths) {
  while (std::accumulate(widths.begin(), widths.end(), widths.size() * gutter.size()) > page_width) {
    std::size_t* widest = nullptr;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (alignment[column] != 'l' || widths[column] <= least[column]) continue;
      if (widest == nullptr || widths[column] > *widest) widest = &widths[column];
    }
    if (widest == nullptr) return;
    --*widest;
  }
}

std::vector<std::size_t> widths_for(std::string_view alignment, const Rows& rows) {
  std::vector<std::size_t> widths(alignment.size());
  std::vector<std::size_t> longest_words(alignment.size(), 2 * narrowest_wrapped);
  for (const auto& cells : rows) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::size_t width = std::min(width_of(cells[column]), page_width);
      widths.at(column) = std::max(widths.at(column), width);
      longest_words[column] = std::max(longest_words[column], std::min(longest_word(cells[column]), width));
    }
  }
  narrow(alignment, longest_words, widths);
  narrow(alignment, std::vector(alignment.size(), narrowest_wrapped), widths);
  return widths;
}

}  // namespace

void Page::block(std::string_view markdown) {
  text_.append(text_.empty() ? "" : "\n").append(markdown) += '\n';
}

void Page::heading(std::string_view text) {
  markdown_ ? block("### " + markdown_prose(text)) : section(text);
}

void Page::line(std::string_view text) {
  if (markdown_) return block(markdown_prose(text));
  const std::string safe = printable(text);
  for (const std::string_view part : wrapped(safe, page_width)) text_.append(part) += '\n';
}

void Page::gap() {
  if (!text_.empty() && !markdown_) text_ += '\n';
}

void Page::section(std::string_view text) {
  gap();
  line(text);
}

void Page::command(std::string_view text) {
  if (markdown_) return block(fmt::format("```sh\n{}\n```", printable(text)));
  text_.append(gutter).append(printable(text)) += '\n';
}

void Page::table(std::string_view alignment, Rows rows) {
  if (markdown_) return block(markdown_table(alignment, rows));
  for (auto& cells : rows) std::ranges::transform(cells, cells.begin(), printable);
  const std::vector<std::size_t> widths = widths_for(alignment, rows);
  for (const auto& cells : rows) row(alignment, widths, cells);
}

void Page::pairs(Rows rows) {
  if (!markdown_) return table("ll", std::move(rows));
  std::vector<std::string> items;
  for (const auto& pair : rows) items.push_back("- " + markdown_prose(pair.at(0) + ": " + pair.at(1)));
  block(fmt::to_string(fmt::join(items, "\n")));
}

void Page::excerpt(std::string_view alignment, std::vector<std::string> header, Rows rows, std::size_t most) {
  const std::size_t left_out = rows.size() > most + 1 ? rows.size() - most : 0;
  rows.resize(rows.size() - left_out);
  rows.insert(rows.begin(), std::move(header));
  table(alignment, std::move(rows));
  if (left_out == 0) return;
  markdown_ ? line(fmt::format("And {} more.", left_out))
            : command(fmt::format("and {} more, which --json lists", left_out));
}

void Page::row(std::string_view alignment, const std::vector<std::size_t>& widths,
               const std::vector<std::string>& cells) {
  std::vector<std::vector<std::string_view>> parts;
  std::size_t height = 1;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    height = std::max(height, parts.emplace_back(wrapped(cells[column], widths[column])).size());
  }
  for (std::size_t level = 0; level < height; ++level) {
    std::string text;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string_view part = level < parts[column].size() ? parts[column][level] : "";
      text += alignment[column] == 'l' ? fmt::format("{}{:<{}}", gutter, part, widths[column])
                                       : fmt::format("{}{:>{}}", gutter, part, widths[column]);
    }
    text_.append(text, 0, text.find_last_not_of(' ') + 1) += '\n';
  }
}

}  // namespace stowage
