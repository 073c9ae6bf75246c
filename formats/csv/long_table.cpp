#include "formats/csv/long_table.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/input/encoding.hpp"
#include "formats/input/source.hpp"

namespace stowage {
namespace {

constexpr std::size_t least_block_bytes = std::size_t{1} << 20;

/// Well above the rows that `find_layout` examines.
constexpr std::ptrdiff_t least_head_lines = 100;

/// Cuts a file at the ends of lines, which splits no character.
class LineBlocks {
 public:
  explicit LineBlocks(const std::filesystem::path& path) : source_(path) {}

  const std::string& name() const { return source_.name(); }

  /// Whole lines, of at least `least` bytes unless they are the last. Empty at the end.
  std::string next(std::size_t least) {
    for (std::size_t from = std::max<std::size_t>(least, 1) - 1;;) {
      const std::size_t end = held_.find_first_of("\r\n", from);
      if (end != std::string::npos && end + 1 < held_.size()) {
        const std::size_t length = end + (held_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        std::string block = std::exchange(held_, held_.substr(length));
        block.resize(length);
        return block;
      }
      if (!held_.empty()) from = std::max(from, held_.size() - 1);
      const std::string_view chunk = source_.next();
      if (chunk.empty()) return std::exchange(held_, {});
      check_table_size(taken_ += chunk.size(), name());
      held_ += chunk;
    }
  }

 private:
  Source source_;
  std::string held_;
  std::size_t taken_ = 0;
};

}  // namespace

LongTable::LongTable(std::filesystem::path path) : path_(std::move(path)) {
  LineBlocks blocks(path_);
  std::ptrdiff_t lines = 0;
  for (std::string block; !(block = blocks.next(least_block_bytes)).empty();) {
    is_utf8_ = is_utf8_ && block.starts_with(table_as_utf8(block, blocks.name()));
    if (lines >= least_head_lines) continue;
    lines += std::max(std::ranges::count(block, '\n'), std::ranges::count(block, '\r'));
    head_ += block;
  }
  head_bytes_ = head_.size();
  head_ = table_as_utf8(std::move(head_), blocks.name(), is_utf8_);
}

CsvRecords::MoreText LongTable::rest() const {
  return [this, blocks = std::shared_ptr<LineBlocks>()](std::size_t least) mutable {
    if (!blocks) {
      blocks = std::make_shared<LineBlocks>(path_);
      blocks->next(head_bytes_);
    }
    return table_as_utf8(blocks->next(std::max(least, least_block_bytes)), blocks->name(), is_utf8_);
  };
}

void check_table_size(std::size_t bytes, const std::string& file) {
  if (bytes <= max_text_bytes) return;
  throw InputError({file},
                   fmt::format("is past the limit of {} GiB for a table; split it", max_text_bytes >> 30));
}

}  // namespace stowage
