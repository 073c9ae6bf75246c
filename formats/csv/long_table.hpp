#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "formats/csv/records.hpp"

namespace stowage {

/// A table's file that is too long to hold. It is read again for each pass, so it cannot be a pipe.
class LongTable {
 public:
  /// Reads it once, to learn its encoding. Throws InputError when it is no text, or is past `max_text_bytes`.
  explicit LongTable(std::filesystem::path path);

  /// Whole lines from its start, in UTF-8: enough to find its layout.
  const std::string& head() const { return head_; }

  /// A new pass over what follows the head. This object must outlive it.
  CsvRecords::MoreText rest() const;

 private:
  std::filesystem::path path_;
  std::string head_;
  std::size_t head_bytes_ = 0;  ///< In the file's encoding.
  bool is_utf8_ = true;
};

/// Throws InputError when a table of so many bytes is past `max_text_bytes`.
void check_table_size(std::size_t bytes, const std::string& file);

}  // namespace stowage
